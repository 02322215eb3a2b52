-- name: note_topic_activity
-- A row that is locked is being filed anew, or dropped.
UPDATE question_topics SET active_at = now()
WHERE (thread_id, topic_id) IN (
    SELECT thread_id, topic_id FROM question_topics WHERE thread_id = ANY(:thread_ids::bigint[])
        /* sharded: AND thread_id = :thread_id */
    FOR NO KEY UPDATE SKIP LOCKED
) /* sharded: AND thread_id = :thread_id */;

-- name: active_questions
-- Those of a topic that were last active.
SELECT thread_id FROM question_topics WHERE topic_id = {id} ORDER BY active_at DESC LIMIT :most;

-- name: activity_of_topic
-- The questions that were last active, each with its latest answers.
SELECT thread_id, item.number, item.seniority
FROM {active} AS active (thread_id)
CROSS JOIN LATERAL (
    SELECT number, seniority FROM comments WHERE thread_id = active.thread_id AND number = 0 AND {is_public}
        /* sharded: AND thread_id = :thread_id */
    UNION ALL (
        SELECT number, seniority FROM comments
        WHERE thread_id = active.thread_id AND parent = 0 AND listed /* sharded: AND thread_id = :thread_id */
        ORDER BY pinned DESC, -seniority DESC
        LIMIT :most_of_one
    )
) AS item
ORDER BY item.seniority
LIMIT :most;

-- name: activity_of_thread
-- Its latest answers, if it is a question.
SELECT thread_id, number, seniority FROM comments
WHERE thread_id = {id} AND parent = 0 AND listed AND (SELECT is_question FROM threads WHERE id = {id})
ORDER BY pinned DESC, -seniority DESC
LIMIT :most;

-- name: activity_of_user
-- The questions and answers among their latest comments.
SELECT thread_id, number, seniority
FROM (
    SELECT thread_id, number, seniority, depth, state, shadowed FROM comments WHERE author_id = {id}
    ORDER BY seniority
    LIMIT :most_searched
) AS latest
JOIN threads ON id = thread_id
WHERE depth = 0 AND {is_public} AND is_question
ORDER BY seniority
LIMIT :most;

-- name: activity_of_sources
-- One of the three above, for many sources of its kind.
SELECT wanted.source_id, found.*
FROM unnest(:ids::bigint[]) AS wanted (source_id) CROSS JOIN LATERAL ({one}) AS found;

-- name: ranks_for_feed
-- Of those comments that are public, and not the reader's own.
SELECT thread_id, number, hot_rank
FROM unnest(:thread_ids::bigint[], :numbers::integer[]) AS wanted (thread_id, number)
JOIN comments USING (thread_id, number)
WHERE {is_public} AND author_id IS DISTINCT FROM :user_id /* sharded: AND comments.thread_id = ANY(:thread_ids) */;
