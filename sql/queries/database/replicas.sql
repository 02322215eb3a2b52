-- name: flushed_position
-- The primary's WAL position. It is past every acknowledged commit, unless `synchronous_commit` is
-- off.
SELECT {epoch}, (pg_current_wal_flush_lsn() - '0/0')::bigint;

-- name: replayed_position
-- The WAL position that a replica has replayed. Returns nothing on a server that is not a replica.
SELECT {epoch}, (pg_last_wal_replay_lsn() - '0/0')::bigint WHERE pg_is_in_recovery();
