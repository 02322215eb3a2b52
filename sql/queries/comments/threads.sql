-- fragment: thread_columns
-- The fields of `Thread`, in order.
site_id, first_key, key, digest, {epoch}, id, title, url, comment_count, top_level_count, last_number,
    last_sequence, merged_into, merged_offset, locked, slow_mode_seconds, is_question, closed_by, locked_paths;

-- fragment: is_site_log
-- Whether a row of `threads` stores a `SiteLog`, whose key is nothing but spaces.
(btrim(first_key) = '');

-- name: threads_by_digest
-- A row for each key asked for, in order. Without a thread it still has the epoch.
SELECT {thread_columns}
FROM unnest(:digests::bytea[]) WITH ORDINALITY AS wanted (key_digest, place)
LEFT JOIN threads ON id = (SELECT thread_id FROM thread_keys WHERE digest = wanted.key_digest)
ORDER BY place;

-- name: thread_ids_by_digest
-- The first step of the above, for Citus, which must have an id to choose the shard.
SELECT (SELECT thread_id FROM thread_keys WHERE digest = wanted.key_digest) AS thread_id, {epoch}
FROM unnest(:digests::bytea[]) WITH ORDINALITY AS wanted (key_digest, place)
ORDER BY place;

-- name: threads_by_id
-- Threads of any site.
SELECT {thread_columns} FROM threads WHERE id = ANY(:ids::bigint[]);

-- name: create_thread
-- Does nothing if another transaction took the key first.
WITH claimed AS (
    INSERT INTO thread_keys (digest, key, thread_id) VALUES (:digest, :key, nextval('thread_ids'))
    ON CONFLICT DO NOTHING
    RETURNING thread_id
)
INSERT INTO threads (id, site_id, first_key, digest, key)
SELECT thread_id, :site_id, :key, :digest, :key FROM claimed
RETURNING id;

-- name: lock_thread_by_digest
-- The lock that every writer of a thread's comments holds.
SELECT {thread_columns}
FROM threads
WHERE id = (SELECT thread_id FROM thread_keys WHERE digest = :digest)
FOR NO KEY UPDATE;

-- name: lock_threads
-- The same lock on several threads, in the one order that cannot deadlock.
SELECT {thread_columns} FROM threads
WHERE id = ANY(:thread_ids::bigint[]) /* sharded: AND id = :thread_id */
ORDER BY id
FOR NO KEY UPDATE;

-- name: give_up_on_slow_locks
-- For the rest of the transaction. No post or edit holds a thread for so long.
SET LOCAL lock_timeout = '300ms';

-- name: free_threads
-- Those that nobody has locked.
SELECT id FROM threads WHERE id = ANY(:thread_ids::bigint[]) /* sharded: AND id = :thread_id */
FOR NO KEY UPDATE SKIP LOCKED;

-- name: adjust_thread_counts
-- Records that comments came or went.
UPDATE threads SET
    last_number = last_number + :added,
    comment_count = comment_count + :public_change,
    top_level_count = top_level_count + :top_level_change
WHERE id = :id;

-- name: save_thread_fields
-- Those that a moderator can set.
UPDATE threads SET
    key = :key, title = :title, url = :url, locked = :locked, slow_mode_seconds = :slow_mode_seconds
WHERE id = :id;

-- name: add_thread_key
-- Returns the thread that has the key now, which is another if it was taken.
INSERT INTO thread_keys AS taken (digest, key, thread_id) VALUES (:digest, :key, :id)
ON CONFLICT (digest) DO UPDATE SET key = taken.key
RETURNING thread_id;

-- name: note_locked_branches
-- Copies the paths of its locked comments to the thread.
UPDATE threads SET locked_paths = ARRAY(SELECT path FROM comments WHERE thread_id = :id AND locked)
WHERE id = :id;
