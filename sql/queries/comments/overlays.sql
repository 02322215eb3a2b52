-- fragment: has_overlay
-- Whether the user of a row named `viewer` has an overlay in that row's thread: true or null.
coalesce(
    (SELECT true FROM comments
        WHERE thread_id = viewer.thread_id AND author_id = viewer.user_id AND {is_in_overlay}
        /* sharded: AND thread_id = :thread_id */ LIMIT 1),
    (SELECT true FROM shadow_votes
        WHERE thread_id = viewer.thread_id AND user_id = viewer.user_id
        /* sharded: AND thread_id = :thread_id */ LIMIT 1)
);

-- name: overlaid_threads
-- Of many pairs of a thread and a viewer, those where the viewer sees more than the public does.
SELECT thread_id, user_id
FROM unnest(:thread_ids::bigint[], :user_ids::bigint[]) AS viewer (thread_id, user_id)
WHERE {has_overlay};

-- name: own_hidden_comments
-- The latest in each of some threads.
SELECT hidden.*
FROM unnest(:thread_ids::bigint[]) AS wanted (thread_id)
CROSS JOIN LATERAL (
    SELECT thread_id, number, path, state, shadowed, shadow_body, shadow_html, shadow_edited_at
    FROM comments
    WHERE thread_id = wanted.thread_id AND author_id = :user_id AND {is_in_overlay} AND {author_can_read}
        /* sharded: AND thread_id = :thread_id */
    ORDER BY number DESC
    LIMIT :most
) AS hidden;

-- name: own_shadow_votes
-- Each beside what the public counts have of the user's vote.
SELECT thread_id, number, shadow.value, coalesce(sign(counted), 0)::integer
FROM shadow_votes AS shadow
LEFT JOIN votes USING (thread_id, number, user_id)
WHERE user_id = :user_id AND thread_id = ANY(:thread_ids::bigint[]);

-- name: cast_shadow_vote
-- Seen by its voter alone.
INSERT INTO shadow_votes (thread_id, number, user_id, value)
VALUES (:thread_id, :number, :user_id, :value)
ON CONFLICT (thread_id, user_id, number) DO UPDATE SET value = excluded.value, voted_at = excluded.voted_at;

-- name: save_shadow_edit
-- Seen by its author alone.
UPDATE comments SET shadow_body = :body, shadow_html = :body_html, shadow_edited_at = :edited_at
WHERE thread_id = :thread_id AND number = :number;
