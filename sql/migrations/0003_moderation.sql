-- Standings, reviews, reports, checks, brigades and the audit log.
-- depends: 0002_thread_writers

-- migrate: apply

-- Rises with each ban and erasure, so that every process forgets the viewers that it has kept.
ALTER TABLE sites ADD COLUMN viewers_version integer NOT NULL DEFAULT 0;

-- A user's record, from their first write. It outlives their comments, so deleting them hides
-- nothing, and a post need not read other threads.
CREATE TABLE standings (
    user_id bigint PRIMARY KEY REFERENCES users,
    active_since timestamptz NOT NULL DEFAULT now(),
    published integer NOT NULL DEFAULT 0,
    removed integer NOT NULL DEFAULT 0,
    -- Hashes of the latest texts, and when the last was written.
    fingerprints bigint[] NOT NULL DEFAULT '{}',
    wrote_at timestamptz NOT NULL DEFAULT now(),
    ban text CHECK (ban IN ('ban', 'shadow')),
    ban_until timestamptz,
    ban_reason text,
    erasure text CHECK (erasure IN ('running', 'done'))
) WITH (fillfactor = 80);

CREATE INDEX standings_banned ON standings (user_id) WHERE ban IS NOT NULL;
CREATE INDEX standings_being_erased ON standings (user_id) WHERE erasure = 'running';

INSERT INTO standings (user_id, active_since, published)
SELECT id, created_at, (SELECT count(*) FROM comments WHERE author_id = id AND state = 'published')
FROM users
WHERE provider = 'jwt' AND (
    EXISTS (SELECT FROM comments WHERE author_id = id) OR EXISTS (SELECT FROM votes WHERE user_id = id)
);

ALTER TABLE threads
    ADD COLUMN locked boolean NOT NULL DEFAULT false,
    ADD COLUMN slow_mode_seconds integer NOT NULL DEFAULT 0,
    -- Those of its locked comments, so that a page knows which branches take no replies.
    ADD COLUMN locked_paths text[] NOT NULL DEFAULT '{}';

CREATE INDEX threads_merged ON threads (merged_into) WHERE merged_into IS NOT NULL;

-- Kept only in slow mode.
ALTER TABLE thread_writers ADD COLUMN posted_at timestamptz;

ALTER TABLE comments
    ADD COLUMN locked boolean NOT NULL DEFAULT false,
    -- An edit that its author made to an older comment while shadow-banned.
    ADD COLUMN shadow_body text,
    ADD COLUMN shadow_html text,
    ADD COLUMN shadow_edited_at timestamptz,
    ADD CHECK (state <> 'deleted' OR num_nonnulls(shadow_body, shadow_html) = 0);

DROP INDEX comments_hidden, comments_by_author;
CREATE INDEX comments_hidden ON comments (thread_id, author_id, number)
    WHERE (state <> 'published' OR shadowed OR shadow_body IS NOT NULL) AND author_id IS NOT NULL;
CREATE INDEX comments_by_author ON comments (author_id, seniority, thread_id, number)
    WHERE author_id IS NOT NULL;
CREATE INDEX comments_locked ON comments (thread_id) WHERE locked;

ALTER TABLE votes
    ADD COLUMN by_newcomer boolean NOT NULL DEFAULT false,
    -- The brigade for which its weight was set to 0.
    ADD COLUMN voided_by integer;

-- What shadow-banned users believe that they have voted. Nothing counts these.
CREATE TABLE shadow_votes (
    thread_id bigint NOT NULL,
    user_id bigint NOT NULL,
    number integer NOT NULL,
    value smallint NOT NULL CHECK (value BETWEEN -1 AND 1),
    voted_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (thread_id, user_id, number)
);

CREATE INDEX shadow_votes_by_user ON shadow_votes (user_id, thread_id, number);

CREATE SEQUENCE review_turns;

-- A row for each comment that a check, a report or a moderator has singled out.
CREATE TABLE reviews (
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    id integer GENERATED ALWAYS AS IDENTITY,
    site_id integer NOT NULL,
    status text NOT NULL CHECK (status IN ('flagged', 'held', 'approved', 'removed', 'withdrawn')),
    score double precision NOT NULL,
    signals jsonb NOT NULL,
    -- The revision that a moderator judged. Null if the status is not a moderator's.
    decided_revision integer,
    -- Its place in the queue, and when it took it.
    turn bigint NOT NULL DEFAULT nextval('review_turns'),
    since timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (thread_id, number)
);

CREATE INDEX reviews_by_id ON reviews (id);
CREATE INDEX reviews_in_turn ON reviews (site_id, status, turn);

CREATE TABLE reports (
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    user_id bigint NOT NULL,
    reason text NOT NULL,
    note text,
    -- Whether the reporter was established, and whether a moderator has decided since.
    is_established boolean NOT NULL,
    is_settled boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (thread_id, number, user_id)
);

CREATE INDEX reports_by_user ON reports (user_id, thread_id, number);

-- The checks that comments have yet to pass, after their write.
CREATE TABLE checks (
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    kind text NOT NULL,
    revision integer NOT NULL,
    site_id integer NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (thread_id, number, kind)
);

CREATE INDEX checks_due ON checks (kind, due_at);

-- The operator's lists, for all sites.
CREATE TABLE listed_domains (
    domain text NOT NULL,
    list text NOT NULL,
    PRIMARY KEY (domain, list)
);

-- What `threadline train` fitted for a site, in place of a shipped head.
CREATE TABLE classifier_heads (
    site_id integer NOT NULL REFERENCES sites,
    label text NOT NULL,
    head text NOT NULL,
    PRIMARY KEY (site_id, label)
);

CREATE TABLE brigades (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id integer NOT NULL,
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    direction smallint NOT NULL CHECK (direction IN (-1, 1)),
    status text NOT NULL CHECK (status IN ('open', 'voided', 'kept')),
    votes integer NOT NULL,
    first_vote_at timestamptz NOT NULL,
    last_vote_at timestamptz NOT NULL
);

CREATE INDEX brigades_by_site ON brigades (site_id, status, id);
CREATE INDEX brigades_by_comment ON brigades (thread_id, number);
CREATE UNIQUE INDEX brigades_open ON brigades (thread_id, number, direction) WHERE status = 'open';

-- It names a comment by the id that it had, which resolves after a merge.
CREATE TABLE audit_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id integer NOT NULL,
    -- Null for what the server did by itself.
    actor_id bigint,
    action text NOT NULL,
    user_id bigint,
    thread_id bigint,
    number integer,
    reason text,
    detail text,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX audit_log_by_site ON audit_log (site_id, id);
CREATE INDEX audit_log_by_user ON audit_log (user_id, id) WHERE user_id IS NOT NULL;
CREATE INDEX audit_log_by_actor ON audit_log (actor_id) WHERE actor_id IS NOT NULL;

-- migrate: rollback
-- Migrations only go forward.
