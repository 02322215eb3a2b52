-- name: begin_erasure
-- Leaves a hash of who the user was, so that a ban lasts, and an import cannot bring them back.
WITH erased AS (
    SELECT id, CASE WHEN provider = 'erased' THEN subject ELSE {hashed} END AS subject
    FROM users
    WHERE id = :user_id OR linked_to = :user_id
    FOR UPDATE
)
UPDATE users SET
    subject = erased.subject,
    provider = 'erased', name = '[erased]', avatar_url = NULL, email = NULL, moderates = false,
    linked_to = NULL
FROM erased
WHERE users.id = erased.id;

-- name: mark_erasure
-- Not in one statement with the above: Citus would then change only the coordinator's copy of the user.
UPDATE standings SET erasure = 'running', fingerprints = '{}', ban_reason = NULL WHERE user_id = :user_id;

-- name: users_being_erased
-- Those whose erasure has yet to finish.
SELECT user_id FROM standings WHERE erasure = 'running' ORDER BY user_id;

-- name: votes_to_withdraw
-- The next of a user's, each with whether the flush has taken it out of the counts.
SELECT thread_id, number, counted = 0 AND voided_by IS NULL AS is_out FROM votes
WHERE user_id = :user_id AND NOT (voided_by IS NOT NULL AND value = 0) {scope}
ORDER BY thread_id, number
LIMIT :most;

-- name: withdraw_votes_of_user
-- Sets them to 0, for the flush to take out of the counts. Drops those that it has taken out,
-- unless they were voided, which erasing must not undo.
WITH batch AS ({queue} FOR UPDATE), dropped AS (
    DELETE FROM votes USING batch
    WHERE (votes.thread_id, votes.number, user_id) = (batch.thread_id, batch.number, :user_id) AND is_out
        /* sharded: AND votes.thread_id = :thread_id */
), withdrawn AS (
    UPDATE votes SET value = 0 FROM batch
    WHERE (votes.thread_id, votes.number, user_id) = (batch.thread_id, batch.number, :user_id)
        AND NOT is_out /* sharded: AND votes.thread_id = :thread_id */
)
SELECT count(*) FROM batch;

-- name: finish_erasure
-- Deletes what app/database/tables.py lists, once the comments and votes are gone. It also clears
-- moderators' reasons, which may quote the user.
WITH {deletions}, unexplained AS (
    UPDATE audit_log SET reason = NULL
    WHERE (user_id = :user_id OR actor_id = :user_id) AND reason IS NOT NULL
)
UPDATE standings SET erasure = 'done', active_since = now() WHERE user_id = :user_id;

-- name: restore_profile
-- An erased user who posts again has a profile again.
UPDATE users SET
    provider = :provider, subject = :subject, name = :name, avatar_url = :avatar_url, email = :email,
    profile_at = :issued_at
WHERE id = :user_id;

-- name: unmark_erasure
-- Apart from the above, as `mark_erasure` is.
UPDATE standings SET erasure = NULL WHERE user_id = :user_id;
