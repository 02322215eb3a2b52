-- name: claim_mail
-- Puts it off, for longer every time, so that it comes due again if this attempt fails or dies.
WITH due AS (
    SELECT thread_id, number, user_id FROM notifications
    WHERE mail_due_at <= now()
    ORDER BY mail_due_at
    LIMIT 1
    FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE notifications SET
    mail_attempts = mail_attempts + 1,
    mail_due_at = CASE WHEN mail_attempts < :retries
        THEN now() + :first_delay::interval * 2 ^ mail_attempts END
WHERE (thread_id, number, user_id) IN (SELECT * FROM due)
RETURNING thread_id, number, user_id, kind;

-- name: finish_mail
-- It has been sent, or never will be.
UPDATE notifications SET mail_due_at = NULL
WHERE (thread_id, number, user_id) = (:thread_id, :number, :user_id);

-- name: mail_recipient
-- Returns nothing for a user who has no address or wants no email.
WITH settings AS (
    INSERT INTO mail_settings AS old (user_id) SELECT id FROM users WHERE id = :user_id AND email IS NOT NULL
    ON CONFLICT (user_id) DO UPDATE SET wants_email = old.wants_email
    RETURNING *
)
SELECT email, secret, (SELECT slug FROM sites WHERE sites.id = site_id)
FROM settings JOIN users ON id = user_id
WHERE wants_email;

-- name: moderators_to_tell
-- Those of sites where comments were held in a span of time and some still are, with how many.
SELECT users.id, held
FROM sites
CROSS JOIN LATERAL (SELECT count(*) AS held FROM reviews WHERE site_id = sites.id AND status = 'held') AS queue
JOIN users ON site_id = sites.id AND moderates AND email IS NOT NULL
WHERE held > 0 AND EXISTS (
    SELECT FROM audit_log
    WHERE site_id = sites.id AND created_at > :since AND created_at <= :until AND action = 'hold'
);

-- name: wants_email
-- True until they say otherwise.
SELECT coalesce((SELECT wants_email FROM mail_settings WHERE user_id = :user_id), true);

-- name: set_wants_email
-- A user's own choice.
INSERT INTO mail_settings (user_id, wants_email) VALUES (:user_id, :wants_email)
ON CONFLICT (user_id) DO UPDATE SET wants_email = excluded.wants_email;

-- name: unsubscribe
-- By the link in an email.
UPDATE mail_settings SET wants_email = false WHERE secret = :secret;
