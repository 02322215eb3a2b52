-- name: footprints
-- For many viewers at once: their last write in a thread, whether they have hidden comments there,
-- their shadow votes, and their votes on the comments on screen, each as (number + 1) * value.
-- Others have no row.
WITH screen AS MATERIALIZED (
    SELECT place, numbers, size, lowest, highest, {id} AS id
    FROM unnest(
        :ids::bigint[], :digests::bytea[], :numbers::text[],
        :sizes::integer[], :lowests::integer[], :highests::integer[]
    ) WITH ORDINALITY AS given (id, key_digest, numbers, size, lowest, highest, place)
), found AS MATERIALIZED (
    SELECT viewer.user_id, viewer.place,
        (
            SELECT last_sequence FROM thread_writers
            WHERE thread_id = screen.id AND user_id = viewer.user_id /* sharded: AND thread_id = :thread_id */
        ) AS last_write,
        (
            SELECT true FROM comments
            WHERE thread_id = screen.id AND author_id = viewer.user_id AND {is_in_overlay}
                /* sharded: AND thread_id = :thread_id */
            LIMIT 1
        ) AS has_hidden,
        (
            SELECT array_agg(ARRAY[number, value]) FROM shadow_votes
            WHERE thread_id = screen.id AND user_id = viewer.user_id /* sharded: AND thread_id = :thread_id */
        ) AS in_shadow,
        -- Most viewers have fewer votes than the screen has comments, and one scan reads them all.
        -- For the others, each comment is looked up, so that the cost stays that of the screen.
        CASE WHEN cardinality(scanned.votes) <= size THEN scanned.votes ELSE ARRAY(
            SELECT (number + 1) * (
                SELECT value FROM votes
                WHERE (thread_id, number, user_id) = (screen.id, shown.number, viewer.user_id)
                    /* sharded: AND thread_id = :thread_id */
            )
            FROM unnest(numbers::integer[]) AS shown (number)
        ) END AS votes
    FROM unnest(:user_ids::bigint[], :places::bigint[]) AS viewer (user_id, place)
    JOIN screen USING (place)
    CROSS JOIN LATERAL (
        SELECT ARRAY(
            SELECT (number + 1) * value FROM votes
            WHERE user_id = viewer.user_id AND thread_id = screen.id
                AND number BETWEEN lowest AND highest /* sharded: AND thread_id = :thread_id */
            LIMIT size + 1
        ) AS votes
        OFFSET 0
    ) AS scanned
)
SELECT user_id, place, last_write, has_hidden, in_shadow, votes
FROM found
WHERE last_write IS NOT NULL OR has_hidden OR in_shadow IS NOT NULL OR votes <> '{}';
