"""Changes the states of a locked thread's comments, and keeps lists, counts and records in line."""

from collections.abc import Sequence

from app.actions.write import Write
from app.domain.comments.listing import relist
from app.domain.comments.paths import numbers_in
from app.domain.comments.records import Comment, State, Thread
from app.domain.comments.visibility import is_public
from app.domain.events import EventKind
from app.store.accounts import standings
from app.store.comments import comments, threads
from app.store.moderation import reviews
from app.store.questions import questions

_MAX_ANNOUNCED_SINGLY = 5


async def change_state(
    write: Write, thread: Thread, comment: Comment, state: State, shadowed: bool
) -> None:
    """Tells the comment's readers even if its state stays, as after an edit."""
    gain = is_public(state, shadowed) - is_public(comment.state, comment.shadowed)
    if (state, shadowed) != (comment.state, comment.shadowed):
        await comments.set_state(write.db, comment, state, shadowed)
        await _settle(write, thread, [comment], 0 if comment.is_question else gain)
        if comment.author:
            removed = (state is State.REMOVED) - (comment.state is State.REMOVED)
            await standings.adjust(write.db, comment.author.id, published=gain, removed=removed)
    if comment.is_question:
        await _retitle(write, thread)
    if gain > 0 or comment.was_public:
        kind = EventKind.COMMENT_ADDED if gain > 0 else EventKind.COMMENT_CHANGED
        # Or an approved comment could vanish for its author, until the kept page has it.
        await write.emit(kind, {thread: [comment.number]}, in_name_of=comment.author)


async def erase(write: Write, thread: Thread, doomed: Sequence[Comment]) -> None:
    numbers = [comment.number for comment in doomed]
    await comments.erase(write.db, thread.id, numbers)
    lost = sum(
        is_public(comment.state, comment.shadowed) for comment in doomed if not comment.is_question
    )
    await _settle(write, thread, doomed, -lost)
    if any(comment.is_question for comment in doomed):
        await _retitle(write, thread)
    for review_id in await reviews.withdraw(write.db, thread.id, numbers):
        write.tell_moderators(thread.site_id, EventKind.REVIEW_CHANGED, review_id)

    known = [comment.number for comment in doomed if comment.was_public]
    if len(known) > _MAX_ANNOUNCED_SINGLY:
        await write.emit(EventKind.RESYNC, {thread: []})
    else:
        for number in known:
            await write.emit(EventKind.COMMENT_CHANGED, {thread: [number]})


async def _retitle(write: Write, thread: Thread) -> None:
    if await questions.note_change(write.db, thread.id):
        await write.emit(EventKind.THREAD_CHANGED, {thread: []})


async def _settle(write: Write, thread: Thread, changed: Sequence[Comment], gain: int) -> None:
    on_paths = {number for comment in changed for number in numbers_in(comment.path)}
    relisting = relist(await comments.listing_nodes(write.db, thread.id, on_paths))
    await comments.save_listing(write.db, thread.id, relisting.changed.values())
    await threads.adjust_counts(
        write.db,
        thread.id,
        added=0,
        public_change=gain,
        top_level_change=relisting.top_level_change,
    )
