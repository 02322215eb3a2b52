-- name: change_event_epoch
-- Starts a new epoch. A restored log resumes from an earlier point, so cursors into the lost part
-- must not match it.
UPDATE event_epoch SET epoch = DEFAULT;

-- name: analyze_restored
-- Rebuilds the planner's statistics, which a dump need not carry.
ANALYZE;
