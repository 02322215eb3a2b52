-- name: create_staging
-- A table for one type of record, with the columns that exporting it gives.
CREATE TEMPORARY TABLE staged_{type} ON COMMIT DROP AS
SELECT 0::bigint AS line, * {added} FROM ({records}) AS records WITH NO DATA;

-- name: create_staged_placements
-- What is worked out for each staged comment.
CREATE TEMPORARY TABLE staged_placement ON COMMIT DROP AS
SELECT 0::bigint AS line, true AS is_public, was_public, listed, reply_count, parent, depth, path,
    upvotes::bigint, downvotes::bigint, up_weight, down_weight, best_rank, hot_rank, controversy
FROM comments WITH NO DATA;

-- name: analyze_staged
-- Autovacuum cannot see a temporary table.
ANALYZE staged_{type};

-- name: site_is_used
-- Whether it has anything that an archive could duplicate or overwrite.
SELECT EXISTS (SELECT 1 FROM comments WHERE site_id = :site_id)
    OR EXISTS (SELECT 1 FROM audit_log WHERE site_id = :site_id);

-- name: first_repeat
-- The first line that has the same values as an earlier one.
SELECT min(line) FROM (
    SELECT line, row_number() OVER (PARTITION BY {columns} ORDER BY line) AS occurrence
    FROM staged_{type}
    WHERE num_nulls({columns}) = 0
) AS numbered
WHERE occurrence > 1;

-- name: first_dangling
-- The first line that names a record which is missing.
SELECT min(line)
FROM staged_{type}
WHERE num_nulls({columns}) = 0 AND NOT EXISTS (
    SELECT FROM (SELECT {its_name} FROM staged_{target}) AS named ({parts}) WHERE ({parts}) = ({columns})
);

-- name: first_repeated_key
-- Within a thread, or between two.
SELECT min(line) FROM (
    SELECT line, row_number() OVER (PARTITION BY digest ORDER BY line) AS occurrence
    FROM staged_thread, unnest(digests) AS digest
) AS numbered
WHERE occurrence > 1;

-- name: first_taken_key
-- A site without comments can still have threads.
SELECT min(line) FROM staged_thread, unnest(digests) AS wanted JOIN thread_keys ON digest = wanted;

-- name: first_impossible_revision
-- It would keep deleted text, or collide with the comment's next edit.
SELECT min(earlier.line)
FROM staged_revision AS earlier
JOIN staged_comment AS present ON (present.thread, number) = (earlier.thread, comment)
WHERE state = 'deleted' OR earlier.revision >= present.revision;

-- name: first_without_question
-- The first line that names a thread which has no comment 0.
SELECT min(line) FROM staged_{type} AS naming
WHERE ({which}) AND NOT EXISTS (SELECT FROM staged_comment WHERE thread = naming.{column} AND number = 0);

-- name: first_titled_question
-- A title of its own could show one that is hidden.
SELECT min(titled.line) FROM staged_thread AS titled JOIN staged_comment ON thread = first_key
WHERE number = 0 AND title IS NOT NULL;

-- name: first_lost_duplicate
-- A slug finds a duplicate through the thread that has its key now. That rules out chains too.
SELECT min(duplicate.line)
FROM staged_thread AS duplicate JOIN staged_thread AS target ON target.first_key = duplicate.merged_into
WHERE duplicate.first_key <> ALL(target.keys);

-- name: first_left_in_duplicate
-- Of the records that a merge moves.
SELECT min(staged.line) FROM staged_{type} AS staged JOIN staged_thread ON first_key = thread
WHERE merged_into IS NOT NULL AND {which};

-- name: first_surplus_acceptance
-- Among answers, only the accepted one is pinned.
SELECT min(line) FROM (
    SELECT line, row_number() OVER (PARTITION BY thread ORDER BY line) AS occurrence
    FROM staged_comment
    WHERE pinned AND parent IS NULL AND thread IN (SELECT thread FROM staged_comment WHERE number = 0)
) AS numbered
WHERE occurrence > 1;

-- name: existing_users
-- Those who have signed in to a site that is yet to be filled.
SELECT id, EXISTS (SELECT FROM follows WHERE user_id = id) FROM users WHERE site_id = :site_id;

-- name: staged_outlines
-- What placing needs to know of each comment, with its votes counted.
SELECT thread, line, number, parent, state, shadowed, was_public, created_at,
    imported_upvotes + coalesce(upvotes, 0), imported_downvotes + coalesce(downvotes, 0),
    imported_upvotes * :full_weight::bigint + coalesce(up_weight, 0),
    imported_downvotes * :full_weight::bigint + coalesce(down_weight, 0)
FROM staged_comment
LEFT JOIN (
    SELECT thread, comment AS number,
        count(*) FILTER (WHERE value > 0) AS upvotes, count(*) FILTER (WHERE value < 0) AS downvotes,
        sum(weight) FILTER (WHERE value > 0) AS up_weight,
        sum(weight) FILTER (WHERE value < 0) AS down_weight
    FROM staged_vote
    WHERE weight > 0
    GROUP BY thread, comment
) AS counted USING (thread, number)
ORDER BY thread COLLATE "C", number;

-- name: staged_thread_ids
-- Once they are loaded. A merged question has no readers of its own.
SELECT id FROM staged_thread WHERE merged_into IS NULL ORDER BY id;
