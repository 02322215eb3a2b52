-- name: take_job_turn
-- Returns the span that the job has yet to cover, unless a turn began within the interval.
INSERT INTO job_turns AS turn (job, started_at, finished_through) VALUES (:job, now(), now())
ON CONFLICT (job) DO UPDATE SET started_at = now()
WHERE turn.started_at <= now() - :interval::interval
RETURNING finished_through, started_at;

-- name: finish_job_turn
-- Until this is stored, the next turn covers the same span again.
UPDATE job_turns SET finished_through = greatest(finished_through, :through) WHERE job = :job;

-- name: has_migrations
-- No row until pogo has made its table, which it does in two transactions: this column comes last.
SELECT FROM pg_attribute WHERE attrelid = to_regclass('public._pogo_migration') AND attname = 'schema_name';

-- name: applied_migrations
-- From pogo's table, which pogo's own functions would create.
SELECT migration_id FROM public._pogo_migration WHERE schema_name = 'public';

-- name: lock_migrations
-- So that processes starting together take turns. It does not wait, or they could fill a pooler.
SELECT pg_try_advisory_xact_lock(hashtext('threadline migrations'));

-- name: limit_idling
-- For the rest of the transaction.
SET LOCAL idle_in_transaction_session_timeout = '{limit}';

-- name: ping
-- Whether the database answers.
SELECT 1;
