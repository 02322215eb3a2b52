-- fragment: epoch
-- The number that tells this database's event logs from those of any other, or of a restored copy.
(SELECT epoch FROM event_epoch);

-- name: take_sequences
-- The next of each thread. It comes from the locked thread row, so there are no gaps.
UPDATE threads SET last_sequence = last_sequence + 1
FROM unnest(:thread_ids::bigint[], :numbers::text[]) AS changed (thread_id, numbers)
WHERE id = thread_id /* sharded: AND id = ANY(:thread_ids) */
RETURNING thread_id, site_id, last_sequence, numbers;

-- fragment: taken_sequences
-- What the statement above returned, if it was run on its own.
SELECT * FROM unnest(:thread_ids::bigint[], :site_ids::integer[], :sequences::bigint[], :numbers::text[])
    AS taken (thread_id, site_id, last_sequence, numbers);

-- name: append_events
-- One event for each thread, with the sequences of either statement above.
WITH advanced AS NOT MATERIALIZED ({sequences}), relayed AS (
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

-- name: recently_changed
-- The threads that had more than votes in a span of time.
SELECT DISTINCT thread_id
FROM events
WHERE created_at > :since AND created_at <= :until AND kind <> 'counts_changed' AND about IS NULL;

-- name: time_of_nth_event
-- Nothing if a span has fewer.
SELECT created_at FROM events
WHERE created_at > :since AND created_at <= :until
ORDER BY created_at
OFFSET :nth - 1 LIMIT 1;

-- name: expendable_events
-- In threads whose events grew old in a span, the last that is both old and far behind its head.
SELECT thread_id, least(max(sequence), last_sequence - :keep) AS through
FROM events JOIN threads ON id = thread_id
WHERE events.created_at > :since AND events.created_at <= :until AND last_sequence > :keep
GROUP BY thread_id, last_sequence;

-- name: trim_events
-- The first few of one thread's, up to a sequence.
WITH dropped AS (
    DELETE FROM events
    WHERE thread_id = :thread_id AND sequence <= :through
        AND sequence < (SELECT min(sequence) FROM events WHERE thread_id = :thread_id) + :most
    RETURNING 1
)
SELECT count(*) FROM dropped;

-- name: append_to_log
-- Many events in one of a site's own logs, which must be locked.
WITH advanced AS (
    UPDATE threads SET last_sequence = last_sequence + cardinality(:kinds::text[]) WHERE id = :id
)
INSERT INTO events (thread_id, sequence, kind, about, numbers)
SELECT :id, :last_sequence + place, kind, about, numbers::integer[]
FROM unnest(:kinds, :abouts::bigint[], :numbers::text[]) WITH ORDINALITY AS new (kind, about, numbers, place);
