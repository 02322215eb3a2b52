-- fragment: epoch
-- The number that tells this database's event logs from those of any other, or of a restored copy.
(SELECT epoch FROM event_epoch);

-- name: take_sequences
-- Takes each thread's next event sequence. It comes from the locked thread row, so there are no
-- gaps.
UPDATE threads SET last_sequence = last_sequence + 1
FROM unnest(:thread_ids::bigint[], :numbers::text[]) AS changed (thread_id, numbers)
WHERE id = thread_id /* sharded: AND id = ANY(:thread_ids) */
RETURNING thread_id, site_id, last_sequence, numbers;

-- fragment: taken_sequences
-- The rows that `take_sequences` returned when it ran as a statement of its own.
SELECT * FROM unnest(:thread_ids::bigint[], :site_ids::integer[], :sequences::bigint[], :numbers::text[])
    AS taken (thread_id, site_id, last_sequence, numbers);

-- name: append_events
-- Appends one event to each thread's log and to the outbox, and records the writer's last write.
-- The sequences come from `take_sequences` or `taken_sequences`.
WITH advanced AS NOT MATERIALIZED ({sequences}), outbox_entries AS (
    INSERT INTO outbox (thread_id, sequence, site_id, kind, numbers)
    SELECT thread_id, last_sequence, site_id, :kind, numbers::integer[] FROM advanced
), last_writes AS (
    INSERT INTO thread_writers (thread_id, user_id, last_sequence)
    SELECT thread_id, :writer_id::bigint, last_sequence FROM advanced WHERE :writer_id IS NOT NULL
    ON CONFLICT (thread_id, user_id) DO UPDATE SET last_sequence = excluded.last_sequence
)
INSERT INTO events (thread_id, sequence, kind, numbers)
SELECT thread_id, last_sequence, :kind, numbers::integer[] FROM advanced
RETURNING thread_id, sequence;

-- name: events_between
-- The events of one thread's log in a range of sequences.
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
-- The threads that had an event other than a change of vote counts in a span of time.
SELECT DISTINCT thread_id
FROM events
WHERE created_at > :since AND created_at <= :until AND kind <> 'counts_changed' AND about IS NULL;

-- name: time_of_nth_event
-- The time of the nth event in a span of time. Returns nothing if the span has fewer events.
SELECT created_at FROM events
WHERE created_at > :since AND created_at <= :until
ORDER BY created_at
OFFSET :nth - 1 LIMIT 1;

-- name: trimmable_events
-- For each thread with events in a span of time, the sequence through which its log can be trimmed:
-- that of its last event in the span, but at least `:keep` behind its head.
SELECT thread_id, least(max(sequence), last_sequence - :keep) AS through
FROM events JOIN threads ON id = thread_id
WHERE events.created_at > :since AND events.created_at <= :until AND last_sequence > :keep
GROUP BY thread_id, last_sequence;

-- name: trim_events
-- Deletes and counts a batch of one thread's oldest events, up to a sequence.
WITH dropped AS (
    DELETE FROM events
    WHERE thread_id = :thread_id AND sequence <= :through
        AND sequence < (SELECT min(sequence) FROM events WHERE thread_id = :thread_id) + :limit
    RETURNING 1
)
SELECT count(*) FROM dropped;

-- name: append_to_log
-- Appends many events to a site log, which must be locked.
WITH advanced AS (
    UPDATE threads SET last_sequence = last_sequence + cardinality(:kinds::text[]) WHERE id = :id
)
INSERT INTO events (thread_id, sequence, kind, about, numbers)
SELECT :id, :last_sequence + ordinal, kind, about, numbers::integer[]
FROM unnest(:kinds, :subject_ids::bigint[], :numbers::text[]) WITH ORDINALITY AS new (kind, about, numbers, ordinal);
