-- name: add_audit_entry
-- Adds an audit entry. Run it in the transaction of the action that it records.
INSERT INTO audit_log (site_id, actor_id, action, user_id, thread_id, number, reason, detail)
VALUES (:site_id, :actor_id, :action, :user_id, :thread_id, :number, :reason, :detail);

-- name: audit_entries
-- A page of a site's audit log, newest first.
SELECT ARRAY[-id] AS key, id, actor_id, created_at, action, user_id, thread_id, number, reason, detail
FROM audit_log
WHERE site_id = :site_id {scope} AND id < -(:after::bigint[])[1]
ORDER BY id DESC
LIMIT :limit;
