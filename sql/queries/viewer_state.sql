-- name: viewer_states
-- For many pairs of a viewer and a thread: the viewer's last write there, whether they have hidden
-- comments, their shadow votes, and their votes on the visible comments, each as
-- (number + 1) * value. A pair with none of these has no row.
WITH shown AS MATERIALIZED (
    SELECT ordinal, numbers, size, min_number, max_number, {id} AS id
    FROM unnest(
        :ids::bigint[], :digests::bytea[], :numbers::text[],
        :sizes::integer[], :min_numbers::integer[], :max_numbers::integer[]
    ) WITH ORDINALITY AS params (id, key_digest, numbers, size, min_number, max_number, ordinal)
), found AS MATERIALIZED (
    SELECT viewer.user_id, viewer.ordinal,
        (
            SELECT last_sequence FROM thread_writers
            WHERE thread_id = shown.id AND user_id = viewer.user_id /* sharded: AND thread_id = :thread_id */
        ) AS last_write,
        (
            SELECT true FROM comments
            WHERE thread_id = shown.id AND author_id = viewer.user_id AND {is_in_overlay}
                /* sharded: AND thread_id = :thread_id */
            LIMIT 1
        ) AS has_hidden,
        (
            SELECT array_agg(ARRAY[number, value]) FROM shadow_votes
            WHERE thread_id = shown.id AND user_id = viewer.user_id /* sharded: AND thread_id = :thread_id */
        ) AS shadow_votes,
        -- Most viewers have fewer votes than the response shows comments, and one scan reads them all.
        -- For the others, each comment is looked up, so that the cost stays that of the response.
        CASE WHEN cardinality(scanned.votes) <= size THEN scanned.votes ELSE ARRAY(
            SELECT (number + 1) * (
                SELECT value FROM votes
                WHERE (thread_id, number, user_id) = (shown.id, visible.number, viewer.user_id)
                    /* sharded: AND thread_id = :thread_id */
            )
            FROM unnest(numbers::integer[]) AS visible (number)
        ) END AS votes
    FROM unnest(:user_ids::bigint[], :ordinals::bigint[]) AS viewer (user_id, ordinal)
    JOIN shown USING (ordinal)
    CROSS JOIN LATERAL (
        SELECT ARRAY(
            SELECT (number + 1) * value FROM votes
            WHERE user_id = viewer.user_id AND thread_id = shown.id
                AND number BETWEEN min_number AND max_number /* sharded: AND thread_id = :thread_id */
            LIMIT size + 1
        ) AS votes
        OFFSET 0
    ) AS scanned
)
SELECT user_id, ordinal, last_write, has_hidden, shadow_votes, votes
FROM found
WHERE last_write IS NOT NULL OR has_hidden OR shadow_votes IS NOT NULL OR votes <> '{}';
