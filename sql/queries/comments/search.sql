-- fragment: comment_words
-- A comment's searchable words, spelled as in the index `comments_by_words`.
to_tsvector('english', left(body, 20000));

-- fragment: question_words
-- A question's words, with more weight for those of its title.
setweight(to_tsvector('english', {question_title}), 'A') || {comment_words};

-- fragment: is_in_topic
-- Whether a comment's thread is a question of the topic `:topic_id`.
thread_id IN (SELECT thread_id FROM question_topics WHERE topic_id = :topic_id);

-- name: recent_comments
-- A page of the comments in a search scope that a viewer can read, newest first.
SELECT ARRAY[seniority, thread_id, number] AS key, thread_id, number
FROM comments
WHERE site_id = :site_id {scope} AND {is_readable}
    AND (seniority, thread_id, number) > ((:after::bigint[])[1], (:after)[2], (:after)[3])
ORDER BY seniority, thread_id, number
LIMIT :limit;

-- name: search_comments
-- A page of search matches, best first. The index finds the comments that have the words. Phrases,
-- excluded words and ranks need each text parsed again, so that is done for the newest only.
WITH candidates AS MATERIALIZED (
    SELECT thread_id, number, seniority FROM comments
    WHERE body IS NOT NULL AND site_id = :site_id {scope} AND {is_readable} AND {comment_words} @@ regexp_replace(
        querytree(websearch_to_tsquery('english', :text)), ' <[-0-9]+> ', ' & ', 'g'
    )::tsquery
), parsed AS MATERIALIZED (
    SELECT thread_id, number, {weighted_words} AS words
    FROM (SELECT thread_id, number FROM candidates ORDER BY seniority LIMIT :max_ranked) AS newest
    JOIN comments USING (thread_id, number)
)
SELECT key, thread_id, number
FROM parsed, websearch_to_tsquery('english', :text) AS wanted,
    LATERAL (SELECT ARRAY[(ts_rank(words, wanted, 1) * -1e9)::bigint, -thread_id, -number] AS key) AS ranked
WHERE words @@ wanted AND key > :after::bigint[]
ORDER BY key
LIMIT :limit;

-- name: recent_threads
-- A page of a site's threads, newest first, without merged threads and site logs.
SELECT ARRAY[-id] AS key, id
FROM threads
WHERE site_id = :site_id AND id < -(:after::bigint[])[1] AND merged_into IS NULL AND NOT {is_site_log}
ORDER BY id DESC
LIMIT :limit;

-- name: users_by_name
-- A page of the users who have a name, ignoring case.
SELECT ARRAY[id] AS key, id
FROM users
WHERE site_id = :site_id AND lower(name) = lower(:name) AND id > (:after::bigint[])[1]
ORDER BY id
LIMIT :limit;
