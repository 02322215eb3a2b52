-- name: has_citus
-- In this database, and not only on its server.
SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus');

-- name: citus_nodes
-- Whether this is the coordinator, whether the workers know its address, and how many they are.
SELECT citus_is_coordinator(), count(*) FILTER (WHERE groupid = 0) > 0,
    count(*) FILTER (WHERE groupid <> 0 AND shouldhaveshards)
FROM pg_dist_node
WHERE isactive AND noderole = 'primary';

-- name: lock_distribution
-- So that of two commands, the second finds the work done.
SELECT pg_advisory_xact_lock(hashtext('threadline distribute'));

-- name: spread_tables
-- Distributed and reference tables, each with its number of shards.
SELECT logicalrelid::text, (SELECT count(*) FROM pg_dist_shard WHERE logicalrelid = spread.logicalrelid)
FROM pg_dist_partition AS spread
WHERE partmethod = 'h' OR repmodel = 't';

-- name: other_processes
-- Threadline's connections to this database, apart from this one.
SELECT count(*) FROM pg_stat_activity
WHERE datname = current_database() AND application_name = 'threadline' AND pid <> pg_backend_pid();

-- name: configure_transaction
-- Until it ends.
SELECT set_config(:setting, :value, true), quote_ident(current_database());

-- name: configure_database
-- For every later session.
ALTER DATABASE {database} SET {setting} = '{value}';

-- name: create_author_type
-- A worker cannot send a row that has no named type.
CREATE TYPE author AS (id bigint, name text, avatar_url text, is_guest boolean);

-- name: take_epochs_from_clock
-- Citus allows no random() in an UPDATE, and a restore ends with `SET epoch = DEFAULT`.
ALTER TABLE event_epoch ALTER epoch SET DEFAULT (extract(epoch FROM now()) * 1e6)::bigint;

-- name: key_brigades_by_thread
-- A unique index must have the thread id.
ALTER TABLE brigades DROP CONSTRAINT brigades_pkey, ADD PRIMARY KEY (id, thread_id);

-- name: next_identity
-- Uses it up.
SELECT nextval(pg_get_serial_sequence(:table, 'id'));

-- name: drop_identity
-- Citus takes no identity column of four bytes, but it does take a sequence.
ALTER TABLE {table} ALTER id DROP IDENTITY;

-- name: create_id_sequence
-- It goes on where the identity stopped.
CREATE SEQUENCE {table}_id_seq AS integer START {start} OWNED BY {table}.id;

-- name: use_id_sequence
-- The coordinator draws from it, so ids are unique across shards.
ALTER TABLE {table} ALTER id SET DEFAULT nextval('{table}_id_seq');

-- name: foreign_keys
-- Citus cannot spread tables one by one while they refer to each other.
SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)
FROM pg_constraint
WHERE contype = 'f' AND conrelid::regclass::text = ANY(:tables::text[])
ORDER BY 1, 2;

-- name: drop_constraint
-- Until the tables are spread.
ALTER TABLE {table} DROP CONSTRAINT {constraint};

-- name: add_constraint
-- As it was.
ALTER TABLE {table} ADD CONSTRAINT {constraint} {definition};

-- name: copy_to_every_node
-- So that a shard can be joined with it.
SELECT create_reference_table(:table::text::regclass);

-- name: distribute_threads
-- A null takes the number of shards from `citus.shard_count`.
SELECT create_distributed_table(
    'threads', 'id', colocate_with => 'none',
    shard_count => coalesce(:shards, current_setting('citus.shard_count')::integer)
);

-- name: distribute_with_threads
-- So that all of a thread is on one worker.
SELECT create_distributed_table(:table::text::regclass, 'thread_id', colocate_with => 'threads');

-- name: drop_coordinators_copy
-- Citus leaves the rows that it has copied, out of sight. They would keep text that is erased later.
SELECT truncate_local_data_after_distributing_table(:table::text::regclass);
