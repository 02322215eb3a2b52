-- Sites, users, threads, comments, votes and the event log.
-- depends:

-- migrate: apply

-- Every per-thread table leads its primary key with the thread id, so that it can be sharded.

CREATE TABLE sites (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    slug text NOT NULL UNIQUE,
    -- The default site takes these five from the server's settings.
    jwt_secret text,
    jwks_url text,
    jwt_issuer text,
    jwt_audience text,
    allowed_origins text[] NOT NULL DEFAULT '{*}',
    policy jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now()
);

INSERT INTO sites (slug) VALUES ('default');

CREATE TABLE users (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id integer NOT NULL REFERENCES sites,
    provider text NOT NULL,
    subject text NOT NULL,
    name text NOT NULL,
    avatar_url text,
    email text,
    -- When the token that gave this profile was issued: an older one does not overwrite it.
    profile_at timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (site_id, provider, subject)
);

CREATE TABLE threads (
    id bigint PRIMARY KEY,
    site_id integer NOT NULL REFERENCES sites,
    -- The public id and the event cursors derive from the first key, and so never change.
    first_key text NOT NULL,
    digest bytea NOT NULL,
    key text NOT NULL,
    title text,
    url text,
    comment_count integer NOT NULL DEFAULT 0 CHECK (comment_count >= 0),
    top_level_count integer NOT NULL DEFAULT 0 CHECK (top_level_count >= 0),
    last_number integer NOT NULL DEFAULT 0,
    last_sequence bigint NOT NULL DEFAULT 0,
    -- After a merge, comment n of this thread is comment n + merged_offset of that one.
    merged_into bigint,
    merged_offset integer,
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((merged_into IS NULL) = (merged_offset IS NULL))
) WITH (fillfactor = 70);

CREATE SEQUENCE thread_ids OWNED BY threads.id;

CREATE TABLE thread_keys (
    -- A hash of the site and the key: a long key would overflow a b-tree.
    digest bytea PRIMARY KEY,
    key text NOT NULL,
    thread_id bigint NOT NULL
);

CREATE INDEX thread_keys_by_thread ON thread_keys (thread_id);

CREATE TABLE comments (
    thread_id bigint NOT NULL REFERENCES threads,
    -- 0 is kept for the thread's own text, and is the parent of top-level comments.
    number integer NOT NULL,
    site_id integer NOT NULL,
    parent integer,
    depth smallint NOT NULL,
    path text COLLATE "C" NOT NULL,
    author_id bigint REFERENCES users,
    state text NOT NULL CHECK (state IN ('published', 'pending', 'deleted', 'removed')),
    shadowed boolean NOT NULL DEFAULT false,
    was_public boolean NOT NULL,
    listed boolean NOT NULL,
    pinned boolean NOT NULL DEFAULT false,
    version integer NOT NULL DEFAULT 1,
    revision integer NOT NULL DEFAULT 1,
    body text,
    body_html text,
    idempotency_key text,
    -- Survives erasure, so that importing again does not bring the text back.
    source_id text,
    created_at timestamptz NOT NULL,
    edited_at timestamptz,
    reply_count integer NOT NULL DEFAULT 0 CHECK (reply_count >= 0),
    -- Imported totals, which have no vote rows. The four counts below include them.
    base_upvotes integer NOT NULL DEFAULT 0,
    base_downvotes integer NOT NULL DEFAULT 0,
    upvotes integer NOT NULL DEFAULT 0,
    downvotes integer NOT NULL DEFAULT 0,
    up_weight bigint NOT NULL DEFAULT 0,
    down_weight bigint NOT NULL DEFAULT 0,
    best_rank double precision NOT NULL,
    hot_rank double precision NOT NULL,
    controversy double precision NOT NULL,
    score integer GENERATED ALWAYS AS (upvotes - downvotes) STORED,
    -- Larger for older comments, so that age can sort in the same direction as a rank.
    seniority bigint GENERATED ALWAYS AS (
        extract(epoch FROM timestamptz '1970-01-01 00:00+00' - created_at) * 1000000
    ) STORED,
    PRIMARY KEY (thread_id, number),
    CHECK ((number = 0) = (parent IS NULL)),
    CHECK (state <> 'deleted' OR num_nonnulls(author_id, body, body_html, idempotency_key) = 0)
);

CREATE INDEX comments_best ON comments
    (thread_id, parent, pinned, best_rank, score, seniority, (-number)) WHERE listed;
CREATE INDEX comments_hot ON comments
    (thread_id, parent, pinned, hot_rank, number) WHERE listed;
CREATE INDEX comments_top ON comments
    (thread_id, parent, pinned, score, seniority, (-number)) WHERE listed;
CREATE INDEX comments_new ON comments
    (thread_id, parent, pinned, (-seniority), number) WHERE listed;
CREATE INDEX comments_old ON comments
    (thread_id, parent, pinned, seniority, (-number)) WHERE listed;
CREATE INDEX comments_controversial ON comments
    (thread_id, parent, pinned, controversy, seniority, (-number)) WHERE listed;

CREATE INDEX comments_by_author ON comments (author_id, created_at) WHERE author_id IS NOT NULL;
CREATE UNIQUE INDEX comments_by_source ON comments (thread_id, source_id)
    WHERE source_id IS NOT NULL;

-- The earlier texts of edited comments.
CREATE TABLE revisions (
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    revision integer NOT NULL,
    body text NOT NULL,
    written_at timestamptz NOT NULL,
    PRIMARY KEY (thread_id, number, revision),
    FOREIGN KEY (thread_id, number) REFERENCES comments
);

-- No foreign keys: checking one would lock the row that everybody is voting on.
CREATE TABLE votes (
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    user_id bigint NOT NULL,
    -- A withdrawn vote is 0.
    value smallint NOT NULL CHECK (value BETWEEN -1 AND 1),
    -- In hundredths. A vote of weight 0 is not counted at all.
    weight smallint NOT NULL CHECK (weight >= 0),
    -- The value * weight that the comment's counts include so far.
    counted smallint NOT NULL DEFAULT 0,
    voted_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (thread_id, number, user_id)
);

CREATE INDEX votes_uncounted ON votes (thread_id, number) WHERE value * weight <> counted;
CREATE INDEX votes_by_user ON votes (user_id, thread_id, number);

CREATE TABLE events (
    thread_id bigint NOT NULL,
    sequence bigint NOT NULL,
    kind text NOT NULL,
    numbers integer[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (thread_id, sequence)
);

CREATE INDEX events_by_time ON events (created_at);

-- Part of every event cursor. Changing it sends every reader a Resync.
CREATE TABLE event_epoch (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    epoch bigint NOT NULL DEFAULT (random() * 1e15)::bigint
);

INSERT INTO event_epoch DEFAULT VALUES;

CREATE TABLE idempotency_keys (
    user_id bigint NOT NULL,
    key text NOT NULL,
    request_hash bytea NOT NULL,
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (user_id, key)
);

CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires_at);

-- Lets one process among many take each turn of a periodic job.
CREATE TABLE job_turns (
    job text PRIMARY KEY,
    started_at timestamptz NOT NULL,
    finished_through timestamptz NOT NULL
);

-- migrate: rollback
-- Migrations only go forward.
