-- fragment: report_columns
-- The columns that make a `Report`.
thread_id, number, user_id, reason, note, created_at;

-- name: add_report
-- Adds a report. Returns nothing if the user has reported the comment already.
INSERT INTO reports (thread_id, number, user_id, reason, note, is_established, is_settled)
VALUES (:thread_id, :number, :user_id, :reason, :note, :is_established, :is_settled)
ON CONFLICT DO NOTHING
RETURNING user_id;

-- name: open_reports
-- Counts the reports on a comment since its last decision, by reason.
SELECT reason, count(*) AS reports, count(*) FILTER (WHERE is_established) AS established
FROM reports
WHERE thread_id = :thread_id AND number = :number AND NOT is_settled
GROUP BY reason
ORDER BY reports DESC, reason;

-- name: settle_reports
-- Closes the open reports on a comment, once a moderator has decided on it.
UPDATE reports SET is_settled = true
WHERE thread_id = :thread_id AND number = :number AND NOT is_settled;

-- name: reports_on_comments
-- The same page of reports for each of many comments.
SELECT found.*
FROM unnest(:thread_ids::bigint[], :numbers::integer[]) AS wanted (thread_id, number)
CROSS JOIN LATERAL (
    SELECT ARRAY[user_id] AS key, {report_columns}
    FROM reports
    WHERE (thread_id, number) = (wanted.thread_id, wanted.number) AND user_id > (:after::bigint[])[1]
        /* sharded: AND thread_id = :thread_id */
    ORDER BY user_id
    LIMIT :limit
) AS found;

-- name: reports_by_user
-- A page of the reports that one user has made.
SELECT ARRAY[thread_id, number] AS key, {report_columns}
FROM reports
WHERE user_id = :user_id AND (thread_id, number) > ((:after::bigint[])[1], (:after)[2])
ORDER BY thread_id, number
LIMIT :limit;
