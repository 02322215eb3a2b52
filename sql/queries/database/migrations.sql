-- name: has_migrations
-- No row until pogo has made its table, which it does in two transactions: this column comes last.
SELECT FROM pg_attribute WHERE attrelid = to_regclass('public._pogo_migration') AND attname = 'schema_name';

-- name: applied_migrations
-- From pogo's table, which pogo's own functions would create.
SELECT migration_id FROM public._pogo_migration WHERE schema_name = 'public';

-- name: lock_migrations
-- So that processes starting together take turns. It does not wait, or they could fill a pooler.
SELECT pg_try_advisory_xact_lock(hashtext('threadline migrations'));
