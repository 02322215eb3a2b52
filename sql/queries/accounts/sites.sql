-- fragment: site_columns
-- The fields of `Site`, in order.
id, slug, jwt_secret, jwks_url, jwt_issuer, jwt_audience, allowed_origins, previous_secret,
    previous_secret_until, viewers_version, {epoch}, policy;

-- name: site_by_slug
-- One site.
SELECT {site_columns} FROM sites WHERE slug = :slug;

-- name: site_slugs
-- The name of every site.
SELECT slug FROM sites ORDER BY id;

-- name: save_site
-- Creates a site, or changes the values given. An empty text clears its column.
WITH saved AS (
    INSERT INTO sites AS site (slug, jwt_secret, jwks_url, jwt_issuer, jwt_audience, allowed_origins)
    VALUES (
        :slug, coalesce(:jwt_secret, :new_secret), nullif(:jwks_url, ''), nullif(:jwt_issuer, ''),
        nullif(:jwt_audience, ''), coalesce(:allowed_origins::text[], '{*}')
    )
    ON CONFLICT (slug) DO UPDATE SET
        jwt_secret = coalesce(:jwt_secret, site.jwt_secret),
        previous_secret = CASE WHEN :jwt_secret IS NULL THEN site.previous_secret END,
        jwks_url = nullif(coalesce(:jwks_url, site.jwks_url), ''),
        jwt_issuer = nullif(coalesce(:jwt_issuer, site.jwt_issuer), ''),
        jwt_audience = nullif(coalesce(:jwt_audience, site.jwt_audience), ''),
        allowed_origins = coalesce(:allowed_origins, site.allowed_origins)
    RETURNING *
)
SELECT {site_columns} FROM saved;

-- name: lock_policy
-- So that two admins' changes add up.
SELECT policy FROM sites WHERE id = :id FOR NO KEY UPDATE;

-- name: save_policy
-- Only the fields that were set.
UPDATE sites SET policy = :policy WHERE id = :id;

-- name: invalidate_viewers
-- Makes every process read the site's users again.
UPDATE sites SET viewers_version = viewers_version + 1 WHERE id = :id;

-- name: rotate_secret
-- The present one goes on being accepted for a while.
UPDATE sites SET
    previous_secret = jwt_secret, previous_secret_until = now() + :grace::interval, jwt_secret = :secret
WHERE id = :id;

-- name: all_sites
-- A stretch of them.
SELECT ARRAY[id] AS key, {site_columns} FROM sites WHERE id > (:after::bigint[])[1] ORDER BY id LIMIT :most;
