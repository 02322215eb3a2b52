-- name: lock_brigades_of_thread
-- Before the votes, as a decision on one does.
SELECT FROM brigades WHERE thread_id = :source ORDER BY id FOR NO KEY UPDATE;

-- name: lock_votes_of_thread
-- Before the threads, as the order of locks requires. Returns how many, up to a limit.
SELECT count(*) FROM (
    SELECT FROM votes WHERE thread_id = :source ORDER BY number, user_id LIMIT :most FOR UPDATE
) AS locked;

-- name: paths_of_thread
-- Of every comment.
SELECT number, path FROM comments WHERE thread_id = :source;

-- name: move_comments
-- With their revisions, in one statement because of the foreign key. Where both threads have the
-- same imported comment, the target's keeps its source id.
WITH revised AS (
    UPDATE revisions SET thread_id = :target, number = number + :offset WHERE thread_id = :source
)
UPDATE comments SET
    thread_id = :target, number = comments.number + :offset, path = moved.path, version = version + 1,
    parent = CASE WHEN parent = 0 THEN 0 ELSE parent + :offset END,
    source_id = CASE WHEN NOT EXISTS (
        SELECT FROM comments AS twin WHERE thread_id = :target AND source_id = comments.source_id
    ) THEN source_id END
FROM unnest(:numbers::integer[], :paths::text[]) AS moved (number, path)
WHERE thread_id = :source AND comments.number = moved.number;

-- name: move_rows
-- Of any table that names a comment.
UPDATE {table} SET thread_id = :target, number = number + :offset WHERE thread_id = :source;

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
    WHERE thread_id = ANY(:thread_ids::bigint[]) AND id = thread_id
    RETURNING merged_into, number + merged_offset AS number, user_id, value, weight, by_newcomer, voted_at
)
INSERT INTO votes AS vote (thread_id, number, user_id, value, weight, by_newcomer, voted_at)
SELECT DISTINCT ON (1, 2, 3) * FROM strays ORDER BY 1, 2, 3, voted_at DESC
ON CONFLICT (thread_id, number, user_id) DO UPDATE SET value = excluded.value, voted_at = excluded.voted_at
WHERE vote.voted_at < excluded.voted_at;
