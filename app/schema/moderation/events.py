"""The types of moderation events. An event holds only ids, and its fields are read when sent."""

import strawberry

from app.domain.events import Event, EventKind
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.moderation.brigade import Brigade
from app.schema.moderation.review import Review


@strawberry.interface(
    description="Carries the present state. Treat a type that you don't know as ModerationResync."
)
class ModerationEvent:
    ids: strawberry.Private[tuple[int, ...]]
    cursor: str = strawberry.field(description="Pass as `after` to resume from this event.")


@strawberry.type(description="A comment came into the queue, changed there, or left it.")
class ReviewChanged(ModerationEvent):
    @resolver("The review as it is now.")
    async def review(self, info: Info) -> Review:
        record = await info.context.subject_loaders.review.load(self.ids[0])
        assert record, "reviews are never dropped"
        return Review.of(record)


@strawberry.type(description="A brigade was flagged, grew, or was decided.")
class BrigadeChanged(ModerationEvent):
    @resolver("The brigade as it is now.")
    async def brigade(self, info: Info) -> Brigade:
        return await Brigade.load(info, self.ids[0])


@strawberry.type(
    description="The gap cannot be replayed, or much changed at once. Read the queue again."
)
class ModerationResync(ModerationEvent):
    pass


MODERATION_EVENT_TYPES: dict[EventKind, type[ModerationEvent]] = {
    EventKind.REVIEW_CHANGED: ReviewChanged,
    EventKind.BRIGADE_CHANGED: BrigadeChanged,
    EventKind.RESYNC: ModerationResync,
}


def wrap_moderation_event(event: Event) -> ModerationEvent:
    return MODERATION_EVENT_TYPES[event.kind](ids=event.numbers, cursor=event.position.cursor)
