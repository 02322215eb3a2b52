-- API keys, the outbox, webhooks, notifications and search.
-- depends: 0004_activity

-- migrate: apply

ALTER TABLE sites
    -- Still accepted for a while after a rotation.
    ADD COLUMN previous_secret text,
    ADD COLUMN previous_secret_until timestamptz;

ALTER TABLE users
    -- The signed-in user who has this imported author's comments, and gets those of later imports.
    ADD COLUMN linked_to bigint,
    -- As of their latest token. It only decides who is told of held comments.
    ADD COLUMN moderates boolean NOT NULL DEFAULT false;

CREATE INDEX users_by_name ON users (site_id, lower(name), id);
CREATE INDEX users_linked ON users (linked_to) WHERE linked_to IS NOT NULL;
CREATE INDEX users_moderating ON users (site_id) WHERE moderates;
CREATE INDEX threads_by_site ON threads (site_id, id);

-- An index and no column, so that the words of a text go when the text does.
CREATE INDEX comments_by_words ON comments USING gin (to_tsvector('english', left(body, 20000)))
    WHERE body IS NOT NULL;

CREATE TABLE api_keys (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id integer NOT NULL REFERENCES sites,
    -- Whom it acts as. That user's name is the key's.
    user_id bigint NOT NULL REFERENCES users,
    hash bytea NOT NULL UNIQUE,
    -- Its last characters, to tell it by.
    hint text NOT NULL,
    scopes text[] NOT NULL,
    budget integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);

CREATE INDEX api_keys_by_site ON api_keys (site_id, id);

-- In a site's own logs, the thread or the user that an event is about.
ALTER TABLE events ADD COLUMN about bigint;

-- Threads' events, from their transaction until the relay has passed them on.
CREATE TABLE outbox (
    thread_id bigint NOT NULL,
    sequence bigint NOT NULL,
    site_id integer NOT NULL,
    kind text NOT NULL,
    numbers integer[] NOT NULL,
    -- Taken under the thread's lock, so that it rises with the sequence.
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (thread_id, sequence)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

CREATE TABLE webhooks (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id integer NOT NULL REFERENCES sites,
    url text NOT NULL,
    secret text NOT NULL,
    kinds text[] NOT NULL,
    is_active boolean NOT NULL DEFAULT true,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX webhooks_by_site ON webhooks (site_id, id);

-- It holds no payload. That is made from the present state at each attempt.
CREATE TABLE deliveries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    webhook_id integer NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    message_id uuid NOT NULL DEFAULT gen_random_uuid(),
    kind text NOT NULL,
    thread_id bigint NOT NULL,
    numbers integer[] NOT NULL,
    created_at timestamptz NOT NULL,
    status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now(),
    attempted_at timestamptz,
    problem text
);

CREATE INDEX deliveries_due ON deliveries (webhook_id, due_at) WHERE status = 'pending';
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, id);
CREATE INDEX deliveries_by_time ON deliveries (created_at);

CREATE TABLE notifications (
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    user_id bigint NOT NULL,
    kind text NOT NULL CHECK (kind IN ('reply', 'mention')),
    created_at timestamptz NOT NULL DEFAULT now(),
    -- Its place in the inbox. Null while the comment's checks may still hide it.
    turn bigint,
    is_read boolean NOT NULL DEFAULT false,
    mail_due_at timestamptz,
    mail_attempts integer NOT NULL DEFAULT 0,
    PRIMARY KEY (thread_id, number, user_id)
);

CREATE SEQUENCE notification_turns;
CREATE INDEX notifications_by_user ON notifications (user_id, turn);
CREATE INDEX notifications_unread ON notifications (user_id, turn) WHERE NOT is_read;
CREATE INDEX notifications_withheld ON notifications (created_at) WHERE turn IS NULL;
CREATE INDEX notifications_to_mail ON notifications (mail_due_at) WHERE mail_due_at IS NOT NULL;

-- Made with a user's first email, or their first choice about it.
CREATE TABLE mail_settings (
    user_id bigint PRIMARY KEY REFERENCES users,
    wants_email boolean NOT NULL DEFAULT true,
    -- In the link that unsubscribes them.
    secret uuid NOT NULL UNIQUE DEFAULT gen_random_uuid()
);

-- migrate: rollback
-- Migrations only go forward.
