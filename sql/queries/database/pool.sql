-- name: set_idle_timeout
-- Sets how long the current transaction may sit idle before PostgreSQL ends it.
SET LOCAL idle_in_transaction_session_timeout = '{timeout}';

-- name: ping
-- Checks that the database responds.
SELECT 1;
