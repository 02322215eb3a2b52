-- name: touch_question_topics
-- Marks questions as just active in their topics. A locked row is skipped, because it is being
-- replaced or deleted.
UPDATE question_topics SET active_at = now()
WHERE (thread_id, topic_id) IN (
    SELECT thread_id, topic_id FROM question_topics WHERE thread_id = ANY(:thread_ids::bigint[])
        /* sharded: AND thread_id = :thread_id */
    FOR NO KEY UPDATE SKIP LOCKED
) /* sharded: AND thread_id = :thread_id */;

-- name: active_questions
-- A topic's most recently active questions.
SELECT thread_id FROM question_topics WHERE topic_id = {id} ORDER BY active_at DESC LIMIT :limit;

-- name: activity_of_topic
-- A topic's most recently active questions, each with its latest answers.
SELECT thread_id, item.number, item.seniority
FROM {active} AS active (thread_id)
CROSS JOIN LATERAL (
    SELECT number, seniority FROM comments WHERE thread_id = active.thread_id AND number = 0 AND {is_public}
        /* sharded: AND thread_id = :thread_id */
    UNION ALL (
        SELECT number, seniority FROM comments
        WHERE thread_id = active.thread_id AND parent = 0 AND listed /* sharded: AND thread_id = :thread_id */
        ORDER BY pinned DESC, -seniority DESC
        LIMIT :max_per_question
    )
) AS item
ORDER BY item.seniority
LIMIT :limit;

-- name: activity_of_thread
-- A thread's latest answers. Returns nothing unless the thread is a question.
SELECT thread_id, number, seniority FROM comments
WHERE thread_id = {id} AND parent = 0 AND listed AND (SELECT is_question FROM threads WHERE id = {id})
ORDER BY pinned DESC, -seniority DESC
LIMIT :limit;

-- name: activity_of_user
-- The public questions and answers among a user's latest comments.
SELECT thread_id, number, seniority
FROM (
    SELECT thread_id, number, seniority, depth, state, shadowed FROM comments WHERE author_id = {id}
    ORDER BY seniority
    LIMIT :max_searched
) AS latest
JOIN threads ON id = thread_id
WHERE depth = 0 AND {is_public} AND is_question
ORDER BY seniority
LIMIT :limit;

-- name: activity_of_sources
-- Runs `activity_of_topic`, `activity_of_thread` or `activity_of_user` for many sources of that
-- kind.
SELECT wanted.source_id, found.*
FROM unnest(:ids::bigint[]) AS wanted (source_id) CROSS JOIN LATERAL ({activity}) AS found;

-- name: ranks_for_feed
-- The hot ranks of some comments, leaving out hidden ones and the reader's own.
SELECT thread_id, number, hot_rank
FROM unnest(:thread_ids::bigint[], :numbers::integer[]) AS wanted (thread_id, number)
JOIN comments USING (thread_id, number)
WHERE {is_public} AND author_id IS DISTINCT FROM :user_id /* sharded: AND comments.thread_id = ANY(:thread_ids) */;
