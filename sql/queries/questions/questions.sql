-- fragment: question_title
-- Mirrors `QuestionText.of`. It is spelled as in the index `questions_by_title`.
split_part(body, E'\n', 1);

-- name: note_question
-- After each change to a question's text or state. Its thread shows the title only while it is public.
-- Returns nothing if that is as it was.
WITH question AS (
    SELECT CASE WHEN {is_public} THEN {question_title} END AS title
    FROM comments
    WHERE thread_id = :thread_id AND number = 0
)
UPDATE threads SET is_question = true, title = question.title FROM question
WHERE id = :thread_id AND (NOT is_question OR threads.title IS DISTINCT FROM question.title)
RETURNING id;

-- name: close_question
-- Or, with a null, opens it again.
UPDATE threads SET closed_by = :closed_by WHERE id = :id;

-- name: duplicate_by_digest
-- A question that was merged into a thread, by the key that it had.
SELECT id FROM threads WHERE merged_into = :target AND digest = :digest AND is_question;

-- name: unpin_answers
-- Returns the one that was accepted.
UPDATE comments SET pinned = false, version = version + 1
WHERE thread_id = :thread_id AND parent = 0 AND listed AND pinned
RETURNING number;

-- name: questions_of_site
-- A stretch of those that a viewer can read and that are not merged, newest first.
SELECT ARRAY[seniority, thread_id] AS key, thread_id
FROM comments JOIN (SELECT id, merged_into FROM threads) AS thread ON id = thread_id
WHERE site_id = :site_id AND number = 0 AND {is_readable} AND merged_into IS NULL
    AND (seniority, thread_id) > ((:after::bigint[])[1], (:after)[2])
ORDER BY seniority, thread_id
LIMIT :most;

-- name: questions_of_topic
-- The same, in one topic.
SELECT ARRAY[filed.seniority, thread_id] AS key, thread_id
FROM question_topics AS filed JOIN comments USING (thread_id) JOIN threads ON id = thread_id
WHERE topic_id = :topic_id AND number = 0 AND {is_readable} AND merged_into IS NULL
    AND (filed.seniority, thread_id) > ((:after::bigint[])[1], (:after)[2])
ORDER BY filed.seniority, thread_id
LIMIT :most;

-- name: words_of_title
-- Its stems, without the words that every title has.
SELECT lexeme FROM unnest(to_tsvector('english', :title)) ORDER BY positions[1];

-- name: similar_questions
-- Each term gives a bounded number of candidates, so a common word costs no more than a rare one.
-- They rank by the share of their words that they have in common with the title.
SELECT key, thread_id
FROM (
    SELECT ARRAY[(ts_rank(words, :any_word::text::tsquery, 1) * -1e9)::bigint, -thread_id] AS key, thread_id
    FROM ({candidates}) AS candidates
) AS ranked
WHERE key > (:after::bigint[])[1:2]
ORDER BY key
LIMIT :most;

-- fragment: titles_with_term
-- One part of the candidates above: the shortest titles among some that match.
(
    SELECT thread_id, to_tsvector('english', title) AS words
    FROM (
        SELECT thread_id, {question_title} AS title FROM comments
        WHERE number = 0 AND site_id = :site_id AND {is_readable}
            AND to_tsvector('english', {question_title}) @@ {term}::text::tsquery
        LIMIT {most_matches}
    ) AS matches
    ORDER BY length(title), thread_id DESC
    LIMIT :most_each
);
