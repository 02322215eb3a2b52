-- name: limit_idling
-- For the rest of the transaction.
SET LOCAL idle_in_transaction_session_timeout = '{limit}';

-- name: ping
-- Whether the database answers.
SELECT 1;
