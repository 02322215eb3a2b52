-- Each statement's columns are the fields of one type of record. They are ordered by content, and
-- not by id or by the database's collation, so that the same content gives the same file.

-- name: export_classifier_head
-- The site's own.
SELECT label, head FROM classifier_heads WHERE site_id = :site_id ORDER BY label COLLATE "C";

-- name: export_user
-- With their choice about email, if they have one.
SELECT provider, subject, name, avatar_url, email, wants_email, moderates, profile_at, created_at,
    (SELECT ARRAY[provider, subject] FROM users AS linked WHERE id = users.linked_to) AS linked_to
FROM users LEFT JOIN mail_settings ON user_id = id
WHERE site_id = :site_id
ORDER BY created_at, provider COLLATE "C", subject COLLATE "C";

-- name: export_standing
-- In the order of their users.
SELECT ARRAY[provider, subject] AS "user", active_since, published, removed, ban, ban_until,
    ban_reason, erasure
FROM standings JOIN users ON id = user_id
WHERE site_id = :site_id
ORDER BY created_at, provider COLLATE "C", subject COLLATE "C";

-- name: export_thread
-- Not the site's own logs, whose keys are blank. One that was merged away has left only its keys.
SELECT first_key, key, title, url, locked, slow_mode_seconds, created_at,
    ARRAY(SELECT key FROM thread_keys WHERE thread_id = id ORDER BY key COLLATE "C") AS keys
FROM threads
WHERE site_id = :site_id AND merged_into IS NULL AND first_key ~ '\S'
ORDER BY created_at, first_key COLLATE "C";

-- name: export_comment
-- A thread at a time, so that a whole site's texts need not be sorted together.
SELECT first_key AS thread, its.*
FROM (
    SELECT id, first_key, created_at FROM threads WHERE site_id = :site_id
    ORDER BY created_at, first_key COLLATE "C"
) AS thread
CROSS JOIN LATERAL (
    SELECT number, nullif(parent, 0) AS parent, state, shadowed, was_public, pinned, locked,
        (SELECT ARRAY[provider, subject] FROM users WHERE id = author_id) AS author,
        revision, body, created_at, edited_at, shadow_body, shadow_edited_at, source_id,
        base_upvotes AS imported_upvotes, base_downvotes AS imported_downvotes
    FROM comments
    WHERE thread_id = thread.id
    ORDER BY number
) AS its
ORDER BY thread.created_at, first_key COLLATE "C", number;

-- name: export_revision
-- In the order of their comments.
SELECT first_key AS thread, number AS comment, revision, body, written_at
FROM revisions JOIN threads ON id = thread_id
WHERE site_id = :site_id
ORDER BY created_at, first_key COLLATE "C", number, revision;

-- name: export_brigade
-- Numbered from 1 as they were flagged, for voided votes to name.
SELECT first_key AS thread, number AS comment, direction, status, votes, first_vote_at, last_vote_at,
    row_number() OVER (ORDER BY brigades.id)::integer AS number
FROM brigades JOIN threads ON threads.id = thread_id
WHERE brigades.site_id = :site_id
ORDER BY brigades.id;

-- name: export_vote
-- Counted or not. One that landed in a thread as it was merged away is given where it belongs.
SELECT first_key AS thread, its.comment, ARRAY[provider, subject] AS "user", value, voted_at, weight,
    by_newcomer, brigade.number AS voided_by
FROM (
    SELECT DISTINCT ON (1, 2, 3) coalesce(merged_into, id) AS home,
        number + coalesce(merged_offset, 0) AS comment, user_id, value, voted_at, weight, by_newcomer,
        voided_by
    FROM votes JOIN threads ON id = thread_id
    WHERE site_id = :site_id
    ORDER BY 1, 2, 3, voted_at DESC
) AS its
JOIN threads ON threads.id = home
JOIN users ON users.id = user_id
LEFT JOIN (
    SELECT id, row_number() OVER (ORDER BY id)::integer AS number FROM brigades WHERE site_id = :site_id
) AS brigade ON brigade.id = its.voided_by
ORDER BY threads.created_at, first_key COLLATE "C", comment, provider COLLATE "C", subject COLLATE "C";

-- name: export_shadow_vote
-- In the same order as votes.
SELECT first_key AS thread, number AS comment, ARRAY[provider, subject] AS "user", value, voted_at
FROM shadow_votes JOIN threads ON threads.id = thread_id JOIN users ON users.id = user_id
WHERE threads.site_id = :site_id AND merged_into IS NULL
ORDER BY threads.created_at, first_key COLLATE "C", number, provider COLLATE "C", subject COLLATE "C";

-- name: export_review
-- In the order of the queue.
SELECT first_key AS thread, number AS comment, status, score, signals, decided_revision, since
FROM reviews JOIN threads ON threads.id = thread_id
WHERE reviews.site_id = :site_id
ORDER BY turn;

-- name: export_report
-- In the same order as votes.
SELECT first_key AS thread, number AS comment, ARRAY[provider, subject] AS "user", reason, note,
    is_established AS established, is_settled AS settled, reports.created_at
FROM reports JOIN threads ON threads.id = thread_id JOIN users ON users.id = user_id
WHERE threads.site_id = :site_id
ORDER BY threads.created_at, first_key COLLATE "C", number, provider COLLATE "C", subject COLLATE "C";

-- name: export_audit_entry
-- Oldest first. An entry from before a merge names its thread and comment as they are now.
SELECT action, home.first_key AS thread, number + coalesce(named.merged_offset, 0) AS comment,
    (SELECT ARRAY[provider, subject] FROM users WHERE id = actor_id) AS actor,
    (SELECT ARRAY[provider, subject] FROM users WHERE id = user_id) AS "user",
    reason, detail, audit_log.created_at
FROM audit_log
LEFT JOIN threads AS named ON named.id = thread_id
LEFT JOIN threads AS home ON home.id = coalesce(named.merged_into, named.id)
WHERE audit_log.site_id = :site_id
ORDER BY audit_log.id;
