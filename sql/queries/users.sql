-- name: user_by_subject
-- One user, and whether a token's profile should replace the stored one.
SELECT id, name, avatar_url, ban, ban_until, ban_reason, provider = 'erased' AS is_erased,
    profile_at <= :issued_at
        AND (name, avatar_url, email, moderates) IS DISTINCT FROM (:name, :avatar_url, :email, :moderates)
        AS is_outdated
FROM users LEFT JOIN standings ON user_id = id
WHERE site_id = :site_id
    AND ((provider = :provider AND subject = :subject) OR (provider = 'erased' AND subject = {hashed}))
ORDER BY is_erased;

-- name: save_user
-- Creates a user or replaces their profile.
INSERT INTO users (site_id, provider, subject, name, avatar_url, email, moderates, profile_at)
VALUES (:site_id, :provider, :subject, :name, :avatar_url, :email, :moderates, :issued_at)
ON CONFLICT (site_id, provider, subject) DO UPDATE SET
    name = excluded.name, avatar_url = excluded.avatar_url, email = excluded.email,
    moderates = excluded.moderates, profile_at = excluded.profile_at
RETURNING id, name, avatar_url;

-- name: users_by_id
-- Users of one site.
SELECT id, name, avatar_url, provider = 'guest' FROM users WHERE site_id = :site_id AND id = ANY(:ids::bigint[]);
