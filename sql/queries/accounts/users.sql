-- fragment: hashed_subject
-- The hash that is stored in place of an erased user's subject.
encode(sha256(convert_to({provider} || ' ' || {subject}, 'UTF8')), 'hex');

-- name: users_by_subject
-- The users that some tokens name, each with its ordinal in the input and any ban. An erased user
-- is found by the hash of their subject.
SELECT ordinal, found.*, ban, ban_until, ban_reason
FROM unnest(:site_ids::integer[], :providers::text[], :subjects::text[])
    WITH ORDINALITY AS wanted (site_id, provider, subject, ordinal)
CROSS JOIN LATERAL (
    SELECT id, name, avatar_url, email, moderates, profile_at, provider = 'erased' AS is_erased
    FROM users
    WHERE site_id = wanted.site_id AND (
        (provider = wanted.provider AND subject = wanted.subject) OR (provider = 'erased' AND subject = {hashed})
    )
    ORDER BY is_erased
    LIMIT 1
) AS found
LEFT JOIN standings ON user_id = id;

-- name: save_user
-- Creates a user or replaces their profile.
INSERT INTO users (site_id, provider, subject, name, avatar_url, email, moderates, profile_at)
VALUES (:site_id, :provider, :subject, :name, :avatar_url, :email, :moderates, :issued_at)
ON CONFLICT (site_id, provider, subject) DO UPDATE SET
    name = excluded.name, avatar_url = excluded.avatar_url, email = excluded.email,
    moderates = excluded.moderates, profile_at = excluded.profile_at
RETURNING id, name, avatar_url;

-- name: users_by_id
-- Some users of one site.
SELECT id, name, avatar_url, provider = 'guest' FROM users WHERE site_id = :site_id AND id = ANY(:ids::bigint[]);
