-- name: lock_site_for_import
-- A site's imports write one batch at a time, so that they cannot deadlock over new users or keys.
SELECT pg_advisory_xact_lock(hashtext('threadline import'), :site_id);

-- name: create_imported_threads
-- Those whose key is not taken.
WITH wanted AS (
    SELECT * FROM unnest(:digests::bytea[], :keys::text[], :locked::boolean[]) AS wanted (digest, key, locked)
), claimed AS (
    INSERT INTO thread_keys (digest, key, thread_id)
    SELECT digest, key, nextval('thread_ids') FROM wanted ORDER BY digest
    ON CONFLICT DO NOTHING
    RETURNING digest, thread_id
)
INSERT INTO threads (id, site_id, first_key, digest, key, locked)
SELECT thread_id, :site_id, key, digest, key, locked FROM claimed JOIN wanted USING (digest);

-- name: add_imported_keys
-- Those that are not taken.
INSERT INTO thread_keys (digest, key, thread_id)
SELECT * FROM unnest(:digests::bytea[], :keys::text[], :thread_ids::bigint[]) ORDER BY 1
ON CONFLICT DO NOTHING;

-- name: imported_paths
-- A stretch of the comments that earlier imports added to each of some threads.
SELECT wanted.place, source_id, path
FROM unnest(:thread_ids::bigint[], :places::integer[]) AS wanted (id, place)
CROSS JOIN LATERAL (
    SELECT source_id, path FROM comments
    WHERE thread_id = wanted.id AND number > :after AND number <= :through AND source_id IS NOT NULL
        /* sharded: AND thread_id = :thread_id */
    ORDER BY number
) AS found;

-- name: lock_imported_users
-- Whom known authors' comments go to. Erasing or linking them waits until the comments are there.
SELECT wanted.subject, found.id
FROM unnest(:subjects::text[]) AS wanted (subject)
CROSS JOIN LATERAL (
    SELECT owner.id
    FROM users AS author JOIN users AS owner ON owner.id = coalesce(author.linked_to, author.id)
    WHERE (author.site_id, author.provider, author.subject) = (:site_id, :provider, wanted.subject)
    FOR SHARE OF author FOR KEY SHARE OF owner
) AS found;

-- name: erased_imported_users
-- The authors who were erased, or whose comments go to a user who was.
SELECT author
FROM unnest(:subjects::text[]) AS author
WHERE (
    SELECT true FROM users WHERE site_id = :site_id AND provider = 'erased' AND subject = {hashed}
) OR (
    SELECT provider = 'erased' FROM users WHERE id = (
        SELECT linked_to FROM users WHERE site_id = :site_id AND provider = :provider AND subject = author
    )
);

-- name: add_imported_users
-- Returns whom each author's comments go to.
INSERT INTO users AS known (site_id, provider, subject, name, email)
SELECT :site_id, :provider, * FROM unnest(:subjects::text[], :names::text[], :emails::text[])
ON CONFLICT (site_id, provider, subject) DO UPDATE SET name = known.name
RETURNING subject, coalesce(linked_to, id);

-- name: grow_imported_threads
-- Their counts, and a title and URL for those that have none. A question has no title while it is hidden.
UPDATE threads SET
    last_number = last_number + grown.added,
    comment_count = comment_count + grown.public,
    top_level_count = top_level_count + grown.top_level,
    title = coalesce(threads.title, CASE WHEN NOT is_question THEN grown.title END),
    url = coalesce(threads.url, grown.url)
FROM unnest(
    :ids::bigint[], :added::integer[], :public::integer[], :top_level::integer[], :titles::text[], :urls::text[]
) AS grown (id, added, public, top_level, title, url)
WHERE threads.id = grown.id /* sharded: AND threads.id = ANY(:ids) */;

-- name: analyze_imported
-- After a bulk load, so that the planner need not wait for autovacuum.
ANALYZE comments, users, threads, thread_keys;
