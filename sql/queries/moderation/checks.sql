-- name: enqueue_checks
-- Queues checks of a comment. After an edit, its pending checks start again for the new revision.
INSERT INTO checks (thread_id, number, kind, revision, site_id)
SELECT :thread_id, :number, unnest(:kinds::text[]), :revision, :site_id
ON CONFLICT (thread_id, number, kind) DO UPDATE SET
    revision = excluded.revision, attempts = 0, due_at = excluded.due_at;

-- name: due_checks
-- The due checks of one kind, each with the time at which it would be retried.
SELECT thread_id, number,
    now() + least(:first_delay::interval * 2 ^ least(attempts, 20), :max_delay::interval) AS next_at,
    (SELECT slug FROM sites WHERE id = site_id)
FROM checks
WHERE kind = :kind AND due_at <= now() {scope}
ORDER BY due_at
LIMIT :limit;

-- name: claim_checks
-- Claims checks by postponing them, for longer every time, so that they come due again if this
-- attempt fails or the process dies.
WITH due AS ({queue} FOR NO KEY UPDATE SKIP LOCKED)
UPDATE checks SET attempts = attempts + 1, due_at = next_at
FROM due
WHERE (checks.thread_id, checks.number, kind) = (due.thread_id, due.number, :kind)
    /* sharded: AND checks.thread_id = :thread_id */
RETURNING checks.thread_id, checks.number, revision, attempts, slug;

-- name: finish_check
-- Deletes a finished check, unless an edit has queued it again for a later revision.
DELETE FROM checks WHERE (thread_id, number, kind, revision) = (:thread_id, :number, :kind, :revision);
