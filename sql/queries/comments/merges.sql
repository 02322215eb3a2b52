-- name: lock_brigades_of_thread
-- Locks a thread's brigades. They are locked before its votes, as in a decision on a brigade.
SELECT FROM brigades WHERE thread_id = :source ORDER BY id FOR NO KEY UPDATE;

-- name: lock_votes_of_thread
-- Locks and counts a thread's votes, up to a limit. The lock order puts votes before threads.
SELECT count(*) FROM (
    SELECT FROM votes WHERE thread_id = :source ORDER BY number, user_id LIMIT :limit FOR UPDATE
) AS locked;

-- name: paths_of_thread
-- The path of every comment that a merge moves. A question (comment 0) stays where it is, with all
-- the rows that refer to it.
SELECT number, path, source_id FROM comments WHERE thread_id = :source AND number > 0;

-- name: taken_source_ids
-- The source ids that the target thread already has. Where both threads have the same imported
-- comment, the target's copy keeps its source id.
SELECT source_id FROM comments WHERE thread_id = :target AND source_id = ANY(:source_ids::text[]);

-- name: move_comments
-- Moves comments and their revisions to the target, in one statement because of the foreign key.
WITH moved_revisions AS ({move_revisions})
UPDATE comments SET {changes} FROM {new_values} WHERE thread_id = :source AND number = old_number;

-- name: move_rows
-- Moves a table's rows to the target thread. It suits any table that refers to a comment.
UPDATE {table} SET {changes} WHERE thread_id = :source AND number > 0;

-- name: move_rows_between_shards
-- Moves rows by deleting and inserting them, because Citus cannot change a row's thread id.
WITH deleted AS (DELETE FROM {table} WHERE thread_id = :source AND number > 0 RETURNING *)
INSERT INTO {table} ({columns}) SELECT {values} FROM deleted;

-- name: copy_comments_between_shards
-- Copies comments to the target thread. The originals stay until their revisions have moved.
INSERT INTO comments ({columns})
SELECT {values} FROM comments, {new_values} WHERE thread_id = :source AND number = old_number;

-- name: drop_copied_comments
-- Deletes the source thread's comments once they are copied. A question (comment 0) stays.
DELETE FROM comments WHERE thread_id = :source AND number > 0;

-- name: redirect_to_target
-- Redirects the source's keys and ids to the target, with those of threads merged into it before.
WITH rekeyed AS (UPDATE thread_keys SET thread_id = :target WHERE thread_id = :source)
UPDATE threads SET
    merged_into = :target, merged_offset = coalesce(merged_offset, 0) + :offset,
    comment_count = 0, top_level_count = 0
WHERE id = :source OR merged_into = :source;

-- name: forward_stray_votes
-- Moves votes out of merged threads. A vote takes no lock on its thread, so one can land in a
-- thread just as that is merged away.
WITH strays AS (
    DELETE FROM votes USING threads
    WHERE thread_id = ANY(:thread_ids::bigint[]) AND id = thread_id AND number > 0
    RETURNING merged_into, number + merged_offset AS number, user_id, value, weight, by_newcomer, voted_at
)
INSERT INTO votes AS vote (thread_id, number, user_id, value, weight, by_newcomer, voted_at)
SELECT DISTINCT ON (1, 2, 3) * FROM strays ORDER BY 1, 2, 3, voted_at DESC
ON CONFLICT (thread_id, number, user_id) DO UPDATE SET value = excluded.value, voted_at = excluded.voted_at
WHERE vote.voted_at < excluded.voted_at;
