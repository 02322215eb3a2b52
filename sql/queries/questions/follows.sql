-- name: add_follow
-- Returns nothing if it is there already.
INSERT INTO follows (user_id, kind, target_id, shadowed) VALUES (:user_id, :kind, :id, :shadowed)
ON CONFLICT DO NOTHING
RETURNING shadowed;

-- name: drop_follow
-- Returns nothing if there was none.
DELETE FROM follows WHERE (user_id, kind, target_id) = (:user_id, :kind, :id) RETURNING shadowed;

-- name: drop_followers
-- Of a topic or a user that is gone.
DELETE FROM follows WHERE kind = :kind AND target_id = :id;

-- name: move_followers
-- To the thread that theirs is merged into. Returns how many that gains.
WITH moved AS (
    DELETE FROM follows WHERE kind = 'thread' AND target_id = :source
    RETURNING user_id, shadowed, created_at
), gained AS (
    INSERT INTO follows (user_id, kind, target_id, shadowed, created_at)
    SELECT user_id, 'thread', :target, shadowed, created_at FROM moved
    ON CONFLICT DO NOTHING
    RETURNING shadowed
)
SELECT count(*) FROM gained WHERE NOT shadowed;

-- name: follows_of_users
-- Which of some targets each of some users follows.
SELECT user_id, kind, target_id FROM follows
WHERE user_id = ANY(:user_ids::bigint[])
    AND (kind, target_id) IN (SELECT * FROM unnest(:kinds::text[], :ids::bigint[]));

-- name: follows_of_user
-- A stretch of one kind, newest first.
SELECT ARRAY[(extract(epoch FROM created_at) * -1000000)::bigint, -target_id] AS key, target_id
FROM follows
WHERE user_id = :user_id AND kind = :kind AND (created_at, target_id) < (:before, -(:after::bigint[])[2])
ORDER BY created_at DESC, target_id DESC
LIMIT :most;

-- name: latest_follows
-- Of each kind.
SELECT latest.*
FROM unnest(:kinds::text[]) AS wanted (kind)
CROSS JOIN LATERAL (
    SELECT kind, target_id FROM follows WHERE user_id = :user_id AND kind = wanted.kind
    ORDER BY created_at DESC, target_id DESC
    LIMIT :most
) AS latest;
