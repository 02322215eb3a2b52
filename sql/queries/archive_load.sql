-- These move staged records into a site. Where ids or turns give an order, it is that of the lines.

-- name: load_classifier_head
-- A head that the site has been given already stays.
INSERT INTO classifier_heads (site_id, label, head)
SELECT :site_id, label, head FROM staged_classifier_head
ON CONFLICT DO NOTHING;

-- name: erase_arrivals
-- Whoever the archive has as erased stays so, with any ban, even if they have signed in here.
UPDATE users SET provider = 'erased', subject = staged.subject, profile_at = '-infinity'
FROM staged_user AS staged
WHERE site_id = :site_id AND staged.provider = 'erased' AND staged.subject = {hashed}
    AND NOT EXISTS (
        SELECT FROM staged_user WHERE (provider, subject) = (users.provider, users.subject)
    );

-- name: load_user
-- One who has signed in here already is the same user, and the later profile wins.
INSERT INTO users AS known
    (site_id, provider, subject, name, avatar_url, email, moderates, profile_at, created_at)
SELECT :site_id, provider, subject, name, avatar_url, email, moderates, profile_at, created_at
FROM staged_user
ORDER BY line
ON CONFLICT (site_id, provider, subject) DO UPDATE SET
    created_at = least(known.created_at, excluded.created_at),
    (name, avatar_url, email, moderates, profile_at) = (
        SELECT * FROM (VALUES
            (known.name, known.avatar_url, known.email, known.moderates, known.profile_at),
            (excluded.name, excluded.avatar_url, excluded.email, excluded.moderates, excluded.profile_at)
        ) AS profiles
        ORDER BY 5 DESC
        LIMIT 1
    );

-- name: note_user_ids
-- By the names that records call them.
CREATE TEMPORARY TABLE user_ids ON COMMIT DROP AS
SELECT ARRAY[provider, subject] AS "user", id AS user_id FROM users WHERE site_id = :site_id;

-- name: analyze_user_ids
-- Autovacuum cannot see a temporary table.
ANALYZE user_ids;

-- name: load_links
-- From imported authors to the signed-in users who have their comments.
UPDATE users SET linked_to = target.user_id
FROM staged_user AS staged
JOIN user_ids AS own ON own."user" = ARRAY[staged.provider, staged.subject]
JOIN user_ids AS target ON target."user" = staged.linked_to
WHERE id = own.user_id;

-- name: load_mail_choices
-- A refusal stands, wherever it was made.
INSERT INTO mail_settings AS known (user_id, wants_email)
SELECT user_id, wants_email FROM staged_user JOIN user_ids ON "user" = ARRAY[provider, subject]
WHERE wants_email IS NOT NULL
ON CONFLICT (user_id) DO UPDATE SET wants_email = known.wants_email AND excluded.wants_email;

-- name: load_standing
-- The job that finishes erasures takes up any that was running.
INSERT INTO standings (user_id, active_since, published, removed, ban, ban_until, ban_reason, erasure)
SELECT user_id, active_since, published, removed, ban, ban_until, ban_reason, erasure
FROM staged_standing JOIN user_ids USING ("user")
ON CONFLICT (user_id) DO UPDATE SET
    active_since = excluded.active_since, published = excluded.published, removed = excluded.removed,
    ban = excluded.ban, ban_until = excluded.ban_until, ban_reason = excluded.ban_reason,
    erasure = excluded.erasure;

-- name: number_staged_threads
-- Gives each its id.
UPDATE staged_thread SET id = numbered.id
FROM (SELECT line, nextval('thread_ids') AS id FROM staged_thread ORDER BY line) AS numbered
WHERE staged_thread.line = numbered.line;

-- name: load_thread_keys
-- Before the threads, as a first post does it.
INSERT INTO thread_keys (digest, key, thread_id)
SELECT its.digest, its.key, id FROM staged_thread, unnest(digests, keys) AS its (digest, key);

-- name: load_thread
-- With the totals of its comments.
INSERT INTO threads (
    id, site_id, first_key, digest, key, title, url, locked, slow_mode_seconds, created_at,
    comment_count, top_level_count, last_number, locked_paths
)
SELECT id, :site_id, first_key, digests[array_position(keys, first_key)], key, title, url, locked,
    slow_mode_seconds, created_at, coalesce(comment_count, 0), coalesce(top_level_count, 0),
    coalesce(last_number, 0), coalesce(locked_paths, '{}')
FROM staged_thread
LEFT JOIN (
    SELECT thread, max(number) AS last_number,
        count(*) FILTER (WHERE is_public) AS comment_count,
        count(*) FILTER (WHERE listed AND depth = 0) AS top_level_count,
        array_agg(path) FILTER (WHERE locked) AS locked_paths
    FROM staged_comment JOIN staged_placement USING (line)
    GROUP BY thread
) AS totals ON thread = first_key;

-- name: load_comment
-- Whatever is in a list is addressable, whatever the file says.
INSERT INTO comments (
    thread_id, number, site_id, parent, depth, path, author_id, state, shadowed, was_public, listed,
    pinned, locked, revision, body, body_html, source_id, created_at, edited_at,
    shadow_body, shadow_html, shadow_edited_at, reply_count, base_upvotes, base_downvotes,
    upvotes, downvotes, up_weight, down_weight, best_rank, hot_rank, controversy
)
SELECT id, number, :site_id, placed.parent, depth, path, user_id, state, shadowed,
    was_public OR listed, listed, pinned, staged.locked, revision, body, body_html, source_id,
    staged.created_at, edited_at, shadow_body, shadow_html, shadow_edited_at, reply_count,
    imported_upvotes, imported_downvotes,
    upvotes, downvotes, up_weight, down_weight, best_rank, hot_rank, controversy
FROM staged_comment AS staged
JOIN staged_placement AS placed USING (line)
JOIN staged_thread ON first_key = thread
LEFT JOIN user_ids ON "user" = author;

-- name: load_revision
-- The earlier texts.
INSERT INTO revisions (thread_id, number, revision, body, written_at)
SELECT id, comment, revision, body, written_at
FROM staged_revision JOIN staged_thread ON first_key = thread;

-- name: number_staged_brigades
-- Gives each its id, which voided votes need.
UPDATE staged_brigade SET id = numbered.id
FROM (
    SELECT line, nextval(pg_get_serial_sequence('brigades', 'id')) AS id FROM staged_brigade ORDER BY line
) AS numbered
WHERE staged_brigade.line = numbered.line;

-- name: load_brigade
-- Open or decided.
INSERT INTO brigades
    (id, site_id, thread_id, number, direction, status, votes, first_vote_at, last_vote_at)
OVERRIDING SYSTEM VALUE
SELECT staged.id, :site_id, staged_thread.id, comment, direction, status, votes, first_vote_at,
    last_vote_at
FROM staged_brigade AS staged JOIN staged_thread ON first_key = thread;

-- name: load_vote
-- As counted, because the comments were loaded with them.
INSERT INTO votes
    (thread_id, number, user_id, value, weight, counted, voted_at, by_newcomer, voided_by)
SELECT staged_thread.id, vote.comment, user_id, value, weight, value * weight, voted_at, by_newcomer,
    staged_brigade.id
FROM staged_vote AS vote
JOIN staged_thread ON first_key = vote.thread
JOIN user_ids USING ("user")
LEFT JOIN staged_brigade ON number = voided_by;

-- name: load_shadow_vote
-- Nothing counts these.
INSERT INTO shadow_votes (thread_id, number, user_id, value, voted_at)
SELECT id, comment, user_id, value, voted_at
FROM staged_shadow_vote JOIN staged_thread ON first_key = thread JOIN user_ids USING ("user");

-- name: load_review
-- Each takes the next turn in the queue.
INSERT INTO reviews (thread_id, number, site_id, status, score, signals, decided_revision, since)
SELECT id, comment, :site_id, status, score, signals, decided_revision, since
FROM staged_review AS staged JOIN staged_thread ON first_key = thread
ORDER BY staged.line;

-- name: load_report
-- Settled or not.
INSERT INTO reports (thread_id, number, user_id, reason, note, is_established, is_settled, created_at)
SELECT id, comment, user_id, reason, note, established, settled, staged.created_at
FROM staged_report AS staged JOIN staged_thread ON first_key = thread JOIN user_ids USING ("user");

-- name: load_audit_entry
-- Oldest first.
INSERT INTO audit_log
    (site_id, actor_id, action, user_id, thread_id, number, reason, detail, created_at)
SELECT :site_id, acting.user_id, action, about.user_id, id, comment, reason, detail, staged.created_at
FROM staged_audit_entry AS staged
LEFT JOIN staged_thread ON first_key = thread
LEFT JOIN user_ids AS acting ON acting."user" = actor
LEFT JOIN user_ids AS about ON about."user" = staged."user"
ORDER BY staged.line;
