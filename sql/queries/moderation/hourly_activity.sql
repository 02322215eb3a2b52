-- name: activity_by_hour
-- Counts a site's posts, holds, approvals and removals in each of the latest hours, oldest first.
WITH hours AS (
    SELECT date_trunc('hour', now() - ago * interval '1 hour', 'UTC') AS hour
    FROM generate_series(:hours::integer - 1, 0, -1) AS ago
), posts AS MATERIALIZED (
    SELECT hour, count(*) AS posted
    FROM hours JOIN comments ON site_id = :site_id
        AND seniority <= (extract(epoch FROM hour) * -1000000)::bigint
        AND seniority > ((extract(epoch FROM hour) + 3600) * -1000000)::bigint
    GROUP BY hour
)
SELECT hour, coalesce(posted, 0), decisions.*
FROM hours
LEFT JOIN posts USING (hour)
CROSS JOIN LATERAL (
    SELECT count(*) FILTER (WHERE action = 'hold'),
        count(*) FILTER (WHERE action IN ('approve', 'restore')),
        count(*) FILTER (WHERE action = 'remove')
    FROM audit_log
    WHERE site_id = :site_id AND created_at >= hour AND created_at < hour + interval '1 hour'
) AS decisions
ORDER BY hour;
