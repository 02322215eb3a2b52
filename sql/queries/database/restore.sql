-- name: change_event_epoch
-- A restored log goes on from an earlier point, so cursors into the lost part must not match it.
UPDATE event_epoch SET epoch = DEFAULT;

-- name: analyze_restored
-- A dump need not carry the planner's statistics.
ANALYZE;
