-- fragment: api_key_columns
-- The fields of `ApiKey`, in order. A key's name is that of its user.
id, user_id, (SELECT name FROM users WHERE users.id = user_id), hint, scopes, budget, created_at, revoked_at;

-- name: add_api_key
-- Creates an API key and the user that it acts as.
WITH owner AS (
    INSERT INTO users (site_id, provider, subject, name)
    VALUES (:site_id, 'key', gen_random_uuid(), :name)
    RETURNING id
)
INSERT INTO api_keys (site_id, user_id, hash, hint, scopes, budget)
SELECT :site_id, id, :hash, :hint, :scopes, :budget FROM owner
RETURNING id;

-- name: api_key_by_hash
-- The API key that has a hash, unless it is revoked.
SELECT {api_key_columns} FROM api_keys WHERE hash = :hash AND site_id = :site_id AND revoked_at IS NULL;

-- name: api_key_by_id
-- An API key of one site, revoked or not.
SELECT {api_key_columns} FROM api_keys WHERE site_id = :site_id AND id = :id;

-- name: api_keys_of_site
-- A page of a site's API keys, newest first.
SELECT ARRAY[-id] AS key, {api_key_columns}
FROM api_keys
WHERE site_id = :site_id AND id < -(:after::bigint[])[1]
ORDER BY id DESC
LIMIT :limit;

-- name: revoke_api_key
-- Revokes an API key. Returns nothing if it is revoked already.
UPDATE api_keys SET revoked_at = now() WHERE id = :id AND revoked_at IS NULL RETURNING id;
