-- name: accounts_by_id
-- All that is stored of some users of one site.
SELECT id, name, avatar_url, provider, nullif(subject, CASE provider WHEN 'erased' THEN subject END),
    email, created_at
FROM users
WHERE site_id = :site_id AND id = ANY(:ids::bigint[]);

-- name: comments_of_user
-- A stretch of them, newest first.
SELECT ARRAY[seniority, thread_id, number] AS key, thread_id, number
FROM comments
WHERE author_id = :user_id
    AND (seniority, thread_id, number) > ((:after::bigint[])[1], (:after)[2], (:after)[3])
ORDER BY seniority, thread_id, number
LIMIT :most;

-- name: votes_cast_by_user
-- A stretch of them, as the user believes them to be.
SELECT DISTINCT ON (thread_id, number) ARRAY[thread_id, number] AS key, thread_id, number, value, voted_at
FROM (
    (
        SELECT thread_id, number, value, voted_at FROM votes
        WHERE user_id = :user_id AND (thread_id, number) > ((:after::bigint[])[1], (:after)[2])
        ORDER BY thread_id, number LIMIT :most
    ) UNION ALL (
        SELECT thread_id, number, value, voted_at FROM shadow_votes
        WHERE user_id = :user_id AND (thread_id, number) > ((:after)[1], (:after)[2])
        ORDER BY thread_id, number LIMIT :most
    )
) AS either
ORDER BY thread_id, number, voted_at DESC
LIMIT :most;

-- name: link_author
-- Returns nothing if they are linked to somebody else.
UPDATE users SET linked_to = :user_id
WHERE id = :imported_id AND coalesce(linked_to = :user_id, true)
RETURNING id;

-- name: reassign_comments
-- Returns each one's state.
UPDATE comments SET author_id = :user_id, version = version + 1
WHERE thread_id = :thread_id AND number = ANY(:numbers::integer[]) AND author_id = :imported_id
RETURNING state;

-- name: some_comments_of_user
-- The next to erase or to hand over, by thread.
SELECT thread_id, array_agg(number) AS numbers
FROM (SELECT thread_id, number FROM comments WHERE author_id = :user_id LIMIT :most) AS batch
GROUP BY thread_id;
