"""The types of a thread's events. An event holds only ids, and its fields are read when sent."""

import strawberry

from app.domain.events import Event, EventKind
from app.domain.ids import CommentId
from app.schema.comments.comment import Comment
from app.schema.comments.thread import Thread, get_comment
from app.schema.context import Info
from app.schema.fields import resolver


@strawberry.interface(
    description="Events carry the present state, never a difference, so applying one twice is "
    "harmless. A comment hidden since arrives as a placeholder. Select `comment { ancestors { … } "
    "}` for the reply counts and pruning above it. Treat an event type that you don't know as "
    "Resync."
)
class ThreadEvent:
    key: strawberry.Private[str]
    event: strawberry.Private[Event]
    cursor: str = strawberry.field(description="Pass as `after` to resume from this event.")

    @resolver("The thread as it is now.")
    async def thread(self, info: Info) -> Thread:
        return await Thread.load(info, self.key)

    async def _comments(self, info: Info) -> list[Comment]:
        """Loads the comments that the event names, as they are now."""
        thread_id, numbers = self.event.thread_id, self.event.numbers
        thread = await Thread.load(info, self.key)
        found = await thread.find(info, numbers) if thread.record.id == thread_id else []
        # If none is found, the thread has been merged into another, and a Resync follows.
        return found or [await get_comment(info, CommentId(thread_id, n)) for n in numbers]


@strawberry.type(description="A comment became public: posted, approved or restored.")
class CommentAdded(ThreadEvent):
    @resolver("The comment as it is now.")
    async def comment(self, info: Info) -> Comment:
        return (await self._comments(info))[0]


@strawberry.type(
    description="A public comment was edited, deleted, removed, held, pinned or locked."
)
class CommentChanged(ThreadEvent):
    @resolver("The comment as it is now.")
    async def comment(self, info: Info) -> Comment:
        return (await self._comments(info))[0]


@strawberry.type(description="The comments whose vote counts changed in one flush.")
class CountsChanged(ThreadEvent):
    @resolver("The comments as they are now.")
    async def comments(self, info: Info) -> list[Comment]:
        return await self._comments(info)


@strawberry.type(description="The thread's own fields changed: title, URL, key, lock, slow mode.")
class ThreadChanged(ThreadEvent):
    pass


@strawberry.type(
    description="The gap cannot be replayed, or much changed at once. Read the thread again; the "
    "subscription goes on from here."
)
class Resync(ThreadEvent):
    pass


EVENT_TYPES: dict[EventKind, type[ThreadEvent]] = {
    EventKind.COMMENT_ADDED: CommentAdded,
    EventKind.COMMENT_CHANGED: CommentChanged,
    EventKind.COUNTS_CHANGED: CountsChanged,
    EventKind.THREAD_CHANGED: ThreadChanged,
    EventKind.RESYNC: Resync,
}


def wrap_event(key: str, event: Event) -> ThreadEvent:
    return EVENT_TYPES[event.kind](key=key, event=event, cursor=event.position.cursor)
