-- name: append_events
-- One event for each thread. The sequence comes from the locked thread row, so it has no gaps.
WITH advanced AS (
    UPDATE threads SET last_sequence = last_sequence + 1
    FROM unnest(:thread_ids::bigint[], :numbers::text[]) AS changed (thread_id, numbers)
    WHERE id = thread_id
    RETURNING thread_id, site_id, last_sequence, numbers
), relayed AS (
    INSERT INTO outbox (thread_id, sequence, site_id, kind, numbers)
    SELECT thread_id, last_sequence, site_id, :kind, numbers::integer[] FROM advanced
), remembered AS (
    INSERT INTO thread_writers (thread_id, user_id, last_sequence)
    SELECT thread_id, :writer_id::bigint, last_sequence FROM advanced WHERE :writer_id IS NOT NULL
    ON CONFLICT (thread_id, user_id) DO UPDATE SET last_sequence = excluded.last_sequence
)
INSERT INTO events (thread_id, sequence, kind, numbers)
SELECT thread_id, last_sequence, :kind, numbers::integer[] FROM advanced
RETURNING thread_id, sequence;

-- name: events_between
-- A stretch of one thread's log.
SELECT sequence, kind, numbers, about
FROM events
WHERE thread_id = :thread_id AND sequence > :after AND sequence <= :through
ORDER BY sequence;

-- name: recently_counted
-- The comments whose vote counts changed in a span of time.
SELECT DISTINCT thread_id, unnest(numbers) AS number
FROM events
WHERE created_at > :since AND created_at <= :until AND kind = 'counts_changed' AND about IS NULL
ORDER BY thread_id, number;

-- name: trim_events
-- Drops what is both old and far behind its head, in threads whose events grew old in a span.
DELETE FROM events
USING (
    SELECT thread_id, max(sequence) AS sequence
    FROM events
    WHERE created_at > :since AND created_at <= :until
    GROUP BY thread_id
) AS aged
JOIN threads ON id = aged.thread_id
WHERE events.thread_id = aged.thread_id
    AND events.sequence <= least(aged.sequence, last_sequence - :keep);

-- name: append_to_log
-- Many events in one of a site's own logs, which must be locked.
WITH advanced AS (
    UPDATE threads SET last_sequence = last_sequence + cardinality(:kinds::text[]) WHERE id = :id
)
INSERT INTO events (thread_id, sequence, kind, about, numbers)
SELECT :id, :last_sequence + place, kind, about, numbers::integer[]
FROM unnest(:kinds, :abouts::bigint[], :numbers::text[]) WITH ORDINALITY AS new (kind, about, numbers, place);
