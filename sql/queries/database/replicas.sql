-- name: flushed_position
-- Past every commit that has been acknowledged, as long as `synchronous_commit` is not off.
SELECT {epoch}, (pg_current_wal_flush_lsn() - '0/0')::bigint;

-- name: replayed_position
-- Returns nothing on a server that is no replica, or no longer one.
SELECT {epoch}, (pg_last_wal_replay_lsn() - '0/0')::bigint WHERE pg_is_in_recovery();
