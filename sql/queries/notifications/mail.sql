-- name: due_mail
-- The emails that are due, each with the time at which it would be retried, or null if it would
-- not.
SELECT thread_id, number, user_id,
    CASE WHEN mail_attempts < :retries THEN now() + :first_delay::interval * 2 ^ mail_attempts END AS next_at
FROM notifications
WHERE mail_due_at <= now() {scope}
ORDER BY mail_due_at
LIMIT :limit;

-- name: claim_mail
-- Claims emails by postponing them, for longer every time, so that they come due again if this
-- attempt fails or the process dies.
WITH due AS ({queue} FOR NO KEY UPDATE SKIP LOCKED)
UPDATE notifications AS mail SET mail_attempts = mail_attempts + 1, mail_due_at = next_at
FROM due
WHERE (mail.thread_id, mail.number, mail.user_id) = (due.thread_id, due.number, due.user_id)
    /* sharded: AND mail.thread_id = :thread_id */
RETURNING mail.thread_id, mail.number, mail.user_id, kind;

-- name: finish_mail
-- Takes an email off the queue, because it has been sent or never will be.
UPDATE notifications SET mail_due_at = NULL
WHERE (thread_id, number, user_id) = (:thread_id, :number, :user_id);

-- name: mail_recipient
-- A user's address, unsubscribe secret and site. It creates their mail settings if needed. Returns
-- nothing for a user who has no address or wants no email.
WITH settings AS (
    INSERT INTO mail_settings AS old (user_id) SELECT id FROM users WHERE id = :user_id AND email IS NOT NULL
    ON CONFLICT (user_id) DO UPDATE SET wants_email = old.wants_email
    RETURNING *
)
SELECT email, secret, (SELECT slug FROM sites WHERE sites.id = site_id)
FROM settings JOIN users ON id = user_id
WHERE wants_email;

-- name: sites_with_new_holds
-- The sites where a comment was held in a span of time.
SELECT id FROM sites
WHERE EXISTS (
    SELECT FROM audit_log
    WHERE site_id = sites.id AND created_at > :since AND created_at <= :until AND action = 'hold'
);

-- name: moderators_to_notify
-- The moderators with an address on those of some sites that still have held comments, and how
-- many.
SELECT users.id, held
FROM (
    SELECT site_id, count(*) AS held FROM reviews
    WHERE site_id = ANY(:site_ids::integer[]) AND status = 'held'
    GROUP BY site_id
) AS queue
JOIN users USING (site_id)
WHERE moderates AND email IS NOT NULL;

-- name: wants_email
-- Whether a user wants email, which is true until they say otherwise.
SELECT coalesce((SELECT wants_email FROM mail_settings WHERE user_id = :user_id), true);

-- name: set_wants_email
-- Stores a user's choice about email.
INSERT INTO mail_settings (user_id, wants_email) VALUES (:user_id, :wants_email)
ON CONFLICT (user_id) DO UPDATE SET wants_email = excluded.wants_email;

-- name: unsubscribe
-- Turns off email for the user whose unsubscribe link has this secret.
UPDATE mail_settings SET wants_email = false WHERE secret = :secret;
