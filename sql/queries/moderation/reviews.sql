-- fragment: review_columns
-- The columns that make a `Review`.
id, thread_id, number, status, score, signals, decided_revision, since;

-- name: reviews_by_comment
-- The reviews of some comments. A comment without a review has no row.
SELECT {review_columns}
FROM unnest(:thread_ids::bigint[], :numbers::integer[]) AS wanted (thread_id, number)
JOIN reviews USING (thread_id, number)
/* sharded: WHERE reviews.thread_id = ANY(:thread_ids) */;

-- name: reviews_by_id
-- Some reviews of one site.
SELECT {review_columns} FROM reviews WHERE site_id = :site_id AND id = ANY(:ids::integer[]);

-- name: save_review
-- Creates or updates a comment's review. It keeps its queue position (`turn`) for as long as it
-- waits.
INSERT INTO reviews AS old (thread_id, number, site_id, status, score, signals, decided_revision)
VALUES (:thread_id, :number, :site_id, :status, :score, :signals, :decided_revision)
ON CONFLICT (thread_id, number) DO UPDATE SET
    status = excluded.status, score = excluded.score, signals = excluded.signals,
    decided_revision = excluded.decided_revision,
    turn = CASE WHEN ARRAY[old.status, excluded.status] <@ :waiting THEN old.turn ELSE excluded.turn END,
    since = CASE WHEN ARRAY[old.status, excluded.status] <@ :waiting THEN old.since ELSE excluded.since END
RETURNING id;

-- name: withdraw_reviews
-- Withdraws comments' reviews and deletes their reports. Signals and reports can quote a comment,
-- so they go when its text does.
WITH deleted_reports AS (
    DELETE FROM reports WHERE thread_id = :thread_id AND number = ANY(:numbers::integer[])
), positions AS (
    SELECT number, nextval('review_turns') AS turn FROM unnest(:numbers) AS number
)
UPDATE reviews SET status = 'withdrawn', signals = '[]', turn = positions.turn, since = now()
FROM positions
WHERE thread_id = :thread_id AND reviews.number = positions.number
RETURNING id;

-- fragment: reviews_in_status
-- The part of `review_queue` that reads one status.
(
    SELECT ARRAY[{sign} turn] AS key, {review_columns}
    FROM reviews
    WHERE site_id = :site_id AND status = {status} AND turn {comparison} {sign} (:after::bigint[])[1]
    ORDER BY turn {direction}
    LIMIT :limit
);

-- name: review_queue
-- A page of a site's reviews in some statuses, by one short index scan for each status.
SELECT * FROM ({parts}) AS found ORDER BY key LIMIT :limit;

-- name: count_reviews
-- Counts a site's reviews in some statuses, up to a limit so that it stays quick.
SELECT count(*) FROM (
    SELECT 1 FROM reviews WHERE site_id = :site_id AND status = ANY(:statuses::text[]) LIMIT :limit
) AS counted;

-- name: decided_texts
-- The latest texts that a moderator has judged.
SELECT body, status, signals
FROM reviews JOIN comments USING (thread_id, number, site_id)
WHERE site_id = :site_id AND status IN ('approved', 'removed') AND decided_revision = revision
ORDER BY turn DESC
LIMIT :limit;

-- name: unjudged_texts
-- The latest public texts that no moderator has had to judge.
SELECT body
FROM comments LEFT JOIN reviews USING (thread_id, number, site_id)
WHERE site_id = :site_id AND {is_public} AND decided_revision IS NULL
ORDER BY seniority
LIMIT :limit;
