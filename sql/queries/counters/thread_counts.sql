-- fragment: thread_counts_columns
-- The columns that make a `CountsSnapshot`. The comment count changes only with an event, so the
-- version rises with all four counts.
id, last_sequence + coalesce(version, 0) AS version, merged_into, comment_count AS comments, views, follows, shares;

-- name: counts_by_digest
-- The counts for some key digests. A key without a thread has no row.
SELECT thread_keys.digest, {thread_counts_columns}
FROM thread_keys
JOIN threads ON id = thread_keys.thread_id
LEFT JOIN thread_counts ON thread_counts.thread_id = id
WHERE thread_keys.digest = ANY(:digests::bytea[]);

-- name: counts_by_thread
-- The counts of some threads and of the threads merged into them, which have no events of their
-- own.
SELECT {thread_counts_columns}
FROM threads LEFT JOIN thread_counts ON thread_id = id
WHERE id = ANY(:ids::bigint[]) OR merged_into = ANY(:ids::bigint[]);

-- name: current_epoch
-- The database's epoch, for jobs that have no site to take it from.
SELECT epoch FROM event_epoch;

-- name: views_of_answers
-- The view counts of some answers. An answer without views has no row.
SELECT thread_id, number, views
FROM answer_views
JOIN unnest(:thread_ids::bigint[], :numbers::integer[]) AS wanted (thread_id, number)
    USING (thread_id, number)
/* sharded: WHERE answer_views.thread_id = ANY(:thread_ids) */;

-- name: add_follows
-- Adds to a thread's count of followers. The change may be negative.
INSERT INTO thread_counts AS counts (thread_id, follows, version) VALUES (:thread_id, :change, 1)
ON CONFLICT (thread_id) DO UPDATE SET follows = counts.follows + :change, version = counts.version + 1;

-- name: lock_counts
-- Creates threads' missing count rows and locks the others without writing them. One pass does
-- both, so the locks are taken in one order.
INSERT INTO thread_counts (thread_id)
SELECT id FROM unnest(:thread_ids::bigint[]) AS id /* sharded: WHERE id = :thread_id */ ORDER BY id
ON CONFLICT (thread_id) DO UPDATE SET version = 0 WHERE false;

-- name: last_batches
-- The last flush batch that each thread has counted. The count rows must be locked.
SELECT thread_id, last_batch FROM thread_counts WHERE thread_id = ANY(:ids::bigint[]);

-- name: add_views_and_shares
-- Adds views and shares to locked count rows, and records the flush batch that they came in.
UPDATE thread_counts AS counts SET
    views = counts.views + added.views, shares = counts.shares + added.shares,
    version = version + 1, last_batch = greatest(last_batch, batch)
FROM unnest(:ids::bigint[], :views::bigint[], :shares::bigint[], :batches::bigint[])
    AS added (id, views, shares, batch)
WHERE thread_id = id /* sharded: AND thread_id = ANY(:ids) */;

-- name: add_answer_views
-- Adds views to answers. Each answer may appear only once in the input.
INSERT INTO answer_views AS answer (thread_id, number, views)
SELECT * FROM unnest(:thread_ids::bigint[], :numbers::integer[], :views::bigint[])
ON CONFLICT (thread_id, number) DO UPDATE SET views = answer.views + excluded.views;

-- name: views_and_shares
-- A thread's views and shares. Its count row must be locked.
SELECT views, shares FROM thread_counts WHERE thread_id = :thread_id;

-- name: take_answer_views
-- Deletes and returns the view counts of all of a thread's answers.
DELETE FROM answer_views WHERE thread_id = :thread_id RETURNING number, views;
