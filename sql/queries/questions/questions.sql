-- fragment: question_title
-- Mirrors `QuestionText.of`. It is spelled as in the index `questions_by_title`.
split_part(body, E'\n', 1);

-- name: sync_question_title
-- Copies a question's title to its thread while the question is public, and clears it otherwise.
-- Run it after each change to the question's text or state. Returns nothing if nothing changed.
WITH question AS (
    SELECT CASE WHEN {is_public} THEN {question_title} END AS title
    FROM comments
    WHERE thread_id = :thread_id AND number = 0
)
UPDATE threads SET is_question = true, title = question.title FROM question
WHERE id = :thread_id AND (NOT is_question OR threads.title IS DISTINCT FROM question.title)
RETURNING id;

-- name: close_question
-- Closes a question, or reopens it if `:closed_by` is null.
UPDATE threads SET closed_by = :closed_by WHERE id = :id;

-- name: duplicate_by_digest
-- A question that was merged into a thread, by the key that it had.
SELECT id FROM threads WHERE merged_into = :target AND digest = :digest AND is_question;

-- name: unpin_answers
-- Unpins a question's accepted answer, and returns its number.
UPDATE comments SET pinned = false, version = version + 1
WHERE thread_id = :thread_id AND parent = 0 AND listed AND pinned
RETURNING number;

-- name: questions_of_site
-- A page of a site's unmerged questions that a viewer can read, newest first.
SELECT ARRAY[seniority, thread_id] AS key, thread_id
FROM comments JOIN (SELECT id, merged_into FROM threads) AS thread ON id = thread_id
WHERE site_id = :site_id AND number = 0 AND {is_readable} AND merged_into IS NULL
    AND (seniority, thread_id) > ((:after::bigint[])[1], (:after)[2])
ORDER BY seniority, thread_id
LIMIT :limit;

-- name: questions_of_topic
-- A page of a topic's unmerged questions that a viewer can read, newest first.
SELECT ARRAY[in_topic.seniority, thread_id] AS key, thread_id
FROM question_topics AS in_topic JOIN comments USING (thread_id) JOIN threads ON id = thread_id
WHERE topic_id = :topic_id AND number = 0 AND {is_readable} AND merged_into IS NULL
    AND (in_topic.seniority, thread_id) > ((:after::bigint[])[1], (:after)[2])
ORDER BY in_topic.seniority, thread_id
LIMIT :limit;

-- name: stems_of_title
-- The stems of a title's words, in order, without stop words.
SELECT lexeme FROM unnest(to_tsvector('english', :title)) ORDER BY positions[1];

-- name: similar_questions
-- A page of the questions like a title, ranked by the share of their words that it has too. Each
-- term gives a bounded number of candidates, so a common word costs no more than a rare one.
SELECT key, thread_id
FROM (
    SELECT ARRAY[(ts_rank(words, :any_word::text::tsquery, 1) * -1e9)::bigint, -thread_id] AS key, thread_id
    FROM ({candidates}) AS candidates
) AS ranked
WHERE key > (:after::bigint[])[1:2]
ORDER BY key
LIMIT :limit;

-- fragment: titles_with_term
-- One term's candidates for `similar_questions`: the shortest titles among some that match.
(
    SELECT thread_id, to_tsvector('english', title) AS words
    FROM (
        SELECT thread_id, {question_title} AS title FROM comments
        WHERE number = 0 AND site_id = :site_id AND {is_readable}
            AND to_tsvector('english', {question_title}) @@ {term}::text::tsquery
        LIMIT {max_matches}
    ) AS matches
    ORDER BY length(title), thread_id DESC
    LIMIT :max_per_term
);
