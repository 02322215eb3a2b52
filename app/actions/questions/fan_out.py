"""Adds new questions and answers to the feed indexes, and accepts the requests they answer."""

from collections import defaultdict

from app.actions.write import Write
from app.domain.events import EventKind
from app.domain.ids import CommentId
from app.domain.questions.feed import FeedCandidate, FollowKind, FollowTarget
from app.domain.questions.records import RequestStatus
from app.feeds.indexes import Indexes
from app.services import Services
from app.store.comments import comments, threads
from app.store.outbox import OutboxEntry
from app.store.questions import answer_requests, feed_entries, topics

# These events can mean new topics or a merge, so the question's indexes must be rebuilt.
_INVALIDATING_KINDS = (EventKind.THREAD_CHANGED, EventKind.RESYNC)


async def fan_out(services: Services, write: Write, entries: list[OutboxEntry]) -> None:
    """Runs before the relay commits, so that a crash repeats it. Adding twice changes nothing."""
    relevant = [
        entry for entry in entries if entry.kind in (EventKind.COMMENT_ADDED, *_INVALIDATING_KINDS)
    ]
    found = (
        await threads.by_id(write.db, {entry.thread_id for entry in relevant}) if relevant else {}
    )
    if not (questions := {id: thread for id, thread in found.items() if thread.is_question}):
        return
    topics_by_question = await topics.of_questions(write.db, list(questions))

    def targets_of(thread_id: int) -> list[FollowTarget]:
        in_topics = [
            FollowTarget(FollowKind.TOPIC, topic.id)
            for topic in topics_by_question.get(thread_id, ())
        ]
        return [FollowTarget(FollowKind.THREAD, thread_id), *in_topics]

    stale, added = set[FollowTarget](), []
    for _, thread_id, kind, numbers, _ in relevant:
        if thread_id in questions and kind in _INVALIDATING_KINDS:
            stale.update(targets_of(thread_id))
        elif thread_id in questions:
            added.append(CommentId(thread_id, *numbers))

    posts = [post for post in (await comments.by_id(write.db, added)).values() if post.depth == 0]
    recent = defaultdict(list)
    for post in posts:
        # A question is left out of its own thread's index, since its followers have seen it.
        targets = targets_of(post.thread_id)[1 if post.is_question else 0 :]
        for target in targets + (
            [FollowTarget(FollowKind.USER, post.author.id)] if post.author else []
        ):
            recent[target].append(FeedCandidate(post.seniority, post.id))
        if post.author and post.is_top_level:
            await answer_requests.settle(
                write.db, post.thread_id, post.author.id, RequestStatus.ACCEPTED
            )
    await feed_entries.touch_question_topics(write.db, {post.thread_id for post in posts})
    indexes = Indexes(services.redis, next(iter(questions.values())).epoch)
    await indexes.forget(stale)
    await indexes.add(recent)
