-- name: has_migrations
-- Returns a row once pogo's table is complete. pogo makes it in two transactions, this column last.
SELECT FROM pg_attribute WHERE attrelid = to_regclass('public._pogo_migration') AND attname = 'schema_name';

-- name: applied_migrations
-- The applied migrations, read directly because pogo's own functions would create its table.
SELECT migration_id FROM public._pogo_migration WHERE schema_name = 'public';

-- name: lock_migrations
-- Tries the lock that lets one process migrate at a time. Waiting for it could fill a pooler.
SELECT pg_try_advisory_xact_lock(hashtext('threadline migrations'));
