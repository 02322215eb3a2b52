-- fragment: topic_columns
-- The fields of `Topic`, in order.
id, slug, name, description;

-- name: save_topic
-- Returns nothing if there is no change.
INSERT INTO topics AS old (site_id, slug, name, description) VALUES (:site_id, :slug, :name, :description)
ON CONFLICT (site_id, slug) DO UPDATE SET name = excluded.name, description = excluded.description
WHERE (old.name, old.description) IS DISTINCT FROM (excluded.name, excluded.description)
RETURNING id;

-- name: drop_topic
-- Its questions stay, without it.
DELETE FROM topics WHERE site_id = :site_id AND slug = :slug RETURNING id;

-- name: topics_by_slug
-- Topics of one site.
SELECT {topic_columns} FROM topics WHERE site_id = :site_id AND slug = ANY(:slugs::text[]);

-- name: hold_topics
-- The same, and nobody can drop them until the transaction ends.
SELECT {topic_columns} FROM topics WHERE site_id = :site_id AND slug = ANY(:slugs::text[]) FOR KEY SHARE;

-- name: topics_by_id
-- Topics of one site.
SELECT {topic_columns} FROM topics WHERE site_id = :site_id AND id = ANY(:ids::integer[]);

-- name: topics_of_site
-- A stretch of them, in the order that they were made.
SELECT ARRAY[id] AS key, {topic_columns} FROM topics
WHERE site_id = :site_id AND id > (:after::bigint[])[1]
ORDER BY id
LIMIT :most;

-- name: topics_of_questions
-- Each question's, by name.
SELECT thread_id, {topic_columns} FROM question_topics JOIN topics ON id = topic_id
WHERE thread_id = ANY(:thread_ids::bigint[])
ORDER BY name, id;

-- name: unfile_question
-- From all its topics but these.
DELETE FROM question_topics WHERE thread_id = :thread_id AND topic_id <> ALL(:topic_ids::integer[])
RETURNING topic_id;

-- name: file_question
-- Returns the topics that it was not in before.
INSERT INTO question_topics (thread_id, topic_id, seniority, active_at)
SELECT :thread_id, unnest(:topic_ids::integer[]), :seniority, now()
ON CONFLICT DO NOTHING
RETURNING topic_id;
