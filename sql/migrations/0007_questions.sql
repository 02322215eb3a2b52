-- Questions, topics, follows and requests for answers.
-- depends: 0006_counters

-- migrate: apply

-- A question's text is its comment number 0. While that is public, `title` has its first line.
ALTER TABLE threads
    ADD COLUMN is_question boolean NOT NULL DEFAULT false,
    ADD COLUMN closed_by text CHECK (closed_by IN ('asker', 'moderator'));

CREATE INDEX questions_by_site ON comments (site_id, seniority, thread_id) WHERE number = 0;
CREATE INDEX questions_by_words ON comments USING gin (to_tsvector('english', left(body, 20000)))
    WHERE number = 0 AND body IS NOT NULL;
CREATE INDEX questions_by_title ON comments USING gin (to_tsvector('english', split_part(body, E'\n', 1)))
    WHERE number = 0 AND body IS NOT NULL;

CREATE TABLE topics (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id integer NOT NULL REFERENCES sites,
    slug text NOT NULL,
    name text NOT NULL,
    description text,
    UNIQUE (site_id, slug)
);

CREATE TABLE question_topics (
    thread_id bigint NOT NULL,
    topic_id integer NOT NULL REFERENCES topics ON DELETE CASCADE,
    -- The question's, so that a topic's list is one index scan.
    seniority bigint NOT NULL,
    -- When it was asked or last answered, for rebuilding the topic's index of activity.
    active_at timestamptz NOT NULL,
    PRIMARY KEY (thread_id, topic_id)
);
CREATE INDEX question_topics_by_age ON question_topics (topic_id, seniority, thread_id);
CREATE INDEX question_topics_by_activity ON question_topics (topic_id, active_at);

CREATE TABLE follows (
    user_id bigint NOT NULL,
    kind text NOT NULL CHECK (kind IN ('topic', 'thread', 'user')),
    target_id bigint NOT NULL,
    -- Made under a shadow ban, and so in no count.
    shadowed boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, kind, target_id)
);
CREATE INDEX follows_by_time ON follows (user_id, kind, created_at, target_id);
CREATE INDEX follows_by_target ON follows (kind, target_id);

CREATE TABLE answer_requests (
    thread_id bigint NOT NULL,
    user_id bigint NOT NULL,
    requester_id bigint NOT NULL,
    -- One that is pending past its time has expired.
    status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'accepted', 'declined')),
    -- Made under a shadow ban, and so known to its requester alone.
    shadowed boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (thread_id, user_id, requester_id)
);
CREATE INDEX answer_requests_received ON answer_requests (user_id, created_at);
CREATE INDEX answer_requests_sent ON answer_requests (requester_id, created_at);

ALTER TABLE notifications
    DROP CONSTRAINT notifications_kind_check,
    ADD CONSTRAINT notifications_kind_check CHECK (kind IN ('reply', 'mention', 'answer_request'));

-- migrate: rollback
-- Migrations only go forward.
