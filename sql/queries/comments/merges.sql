-- name: lock_brigades_of_thread
-- Before the votes, as a decision on one does.
SELECT FROM brigades WHERE thread_id = :source ORDER BY id FOR NO KEY UPDATE;

-- name: lock_votes_of_thread
-- Before the threads, as the order of locks requires. Returns how many, up to a limit.
SELECT count(*) FROM (
    SELECT FROM votes WHERE thread_id = :source ORDER BY number, user_id LIMIT :most FOR UPDATE
) AS locked;

-- name: paths_of_thread
-- Of every comment that moves. A question's own text stays where it is, with all that is about it.
SELECT number, path, source_id FROM comments WHERE thread_id = :source AND number > 0;

-- name: taken_source_ids
-- Where both threads have the same imported comment, the target's keeps its source id.
SELECT source_id FROM comments WHERE thread_id = :target AND source_id = ANY(:source_ids::text[]);

-- name: move_comments
-- With their revisions, in one statement because of the foreign key.
WITH revised AS ({move_revisions})
UPDATE comments SET {changes} FROM {places} WHERE thread_id = :source AND number = old_number;

-- name: move_rows
-- Of any table that names a comment.
UPDATE {table} SET {changes} WHERE thread_id = :source AND number > 0;

-- name: move_rows_between_shards
-- Citus changes no row's thread id.
WITH taken AS (DELETE FROM {table} WHERE thread_id = :source AND number > 0 RETURNING *)
INSERT INTO {table} ({columns}) SELECT {values} FROM taken;

-- name: copy_comments_between_shards
-- The originals stay until their revisions have followed.
INSERT INTO comments ({columns})
SELECT {values} FROM comments, {places} WHERE thread_id = :source AND number = old_number;

-- name: drop_copied_comments
-- All but a question's own text.
DELETE FROM comments WHERE thread_id = :source AND number > 0;

-- name: point_to_target
-- The source's keys and ids, and those of threads that were merged into it before.
WITH rekeyed AS (UPDATE thread_keys SET thread_id = :target WHERE thread_id = :source)
UPDATE threads SET
    merged_into = :target, merged_offset = coalesce(merged_offset, 0) + :offset,
    comment_count = 0, top_level_count = 0
WHERE id = :source OR merged_into = :source;

-- name: forward_stray_votes
-- A vote takes no lock on its thread, so one can land in a thread just as that is merged away.
WITH strays AS (
    DELETE FROM votes USING threads
    WHERE thread_id = ANY(:thread_ids::bigint[]) AND id = thread_id AND number > 0
    RETURNING merged_into, number + merged_offset AS number, user_id, value, weight, by_newcomer, voted_at
)
INSERT INTO votes AS vote (thread_id, number, user_id, value, weight, by_newcomer, voted_at)
SELECT DISTINCT ON (1, 2, 3) * FROM strays ORDER BY 1, 2, 3, voted_at DESC
ON CONFLICT (thread_id, number, user_id) DO UPDATE SET value = excluded.value, voted_at = excluded.voted_at
WHERE vote.voted_at < excluded.voted_at;
