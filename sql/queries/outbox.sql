-- name: lock_relay
-- Tries the relay's lock. With two relays at once, a thread's events could pass each other.
SELECT pg_try_advisory_xact_lock(hashtext('threadline relay'));

-- name: outbox_has_events
-- Whether the outbox has any entry. It is a cheap test before a transaction is begun.
SELECT EXISTS (SELECT 1 FROM outbox);

-- name: take_from_outbox
-- Deletes and returns the oldest committed entries. One that commits late is simply taken later.
WITH taken AS (
    DELETE FROM outbox WHERE (thread_id, sequence) IN (
        SELECT thread_id, sequence FROM outbox ORDER BY created_at, sequence LIMIT :limit
    )
    RETURNING *
)
SELECT site_id, thread_id, kind, numbers, created_at FROM taken ORDER BY created_at, sequence;
