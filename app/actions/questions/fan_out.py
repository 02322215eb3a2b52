"""Passes new questions and answers on to the feeds' indexes, and to the requests that they meet."""

from collections import defaultdict

from app.actions.write import Write
from app.domain.comments.paths import TOP
from app.domain.events import Kind
from app.domain.ids import CommentId
from app.domain.questions.feed import Activity, FollowKind, Source
from app.domain.questions.records import RequestStatus
from app.feeds.indexes import Indexes
from app.services import Services
from app.store.comments import comments, threads
from app.store.outbox import Happening
from app.store.questions import answer_requests, feed_entries, topics

# New topics or a merge: the question's indexes are made anew.
_REARRANGING = (Kind.THREAD_CHANGED, Kind.RESYNC)


async def spread_activity(services: Services, write: Write, happenings: list[Happening]) -> None:
    """Before the relay commits, so that a crash repeats it. Adding twice changes nothing."""
    notable = [each for each in happenings if each.kind in (Kind.COMMENT_ADDED, *_REARRANGING)]
    found = await threads.by_id(write.db, {each.thread_id for each in notable}) if notable else {}
    if not (questions := {id: thread for id, thread in found.items() if thread.is_question}):
        return
    filed = await topics.of_questions(write.db, list(questions))

    def sources_of(thread_id: int) -> list[Source]:
        in_topics = [Source(FollowKind.TOPIC, topic.id) for topic in filed.get(thread_id, ())]
        return [Source(FollowKind.THREAD, thread_id), *in_topics]

    stale, added = set[Source](), []
    for _, thread_id, kind, numbers, _ in notable:
        if thread_id in questions and kind in _REARRANGING:
            stale.update(sources_of(thread_id))
        elif thread_id in questions:
            added.append(CommentId(thread_id, *numbers))

    posts = [post for post in (await comments.by_id(write.db, added)).values() if post.depth == 0]
    recent = defaultdict(list)
    for post in posts:
        # Whoever follows a question knows the question itself.
        sources = sources_of(post.thread_id)[post.number == TOP :]
        for source in sources + ([Source(FollowKind.USER, post.author.id)] if post.author else []):
            recent[source].append(Activity(post.seniority, post.id))
        if post.author and post.is_top_level:
            await answer_requests.settle(
                write.db, post.thread_id, post.author.id, RequestStatus.ACCEPTED
            )
    await feed_entries.note_in_topics(write.db, {post.thread_id for post in posts})
    indexes = Indexes(services.redis, next(iter(questions.values())).epoch)
    await indexes.forget(stale)
    await indexes.add(recent)
