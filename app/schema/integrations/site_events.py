"""The types of the site's feed, which has the events of all its threads in one order."""

import strawberry

from app.domain.events import Event
from app.domain.ids import CommentId
from app.domain.integrations.records import SiteEventKind
from app.schema.comments.comment import Comment
from app.schema.comments.thread import Thread, find_comments
from app.schema.context import Info
from app.schema.fields import resolver


@strawberry.type(description="A public change in any thread. It carries the present state.")
class SiteEvent:
    event: strawberry.Private[Event]
    cursor: str = strawberry.field(description="Pass as `after` to resume from this event.")
    kind: SiteEventKind = strawberry.field(description="What happened.")

    @classmethod
    def of(cls, event: Event) -> "SiteEvent":
        return cls(event=event, cursor=event.position.cursor, kind=SiteEventKind(event.kind))

    @resolver(
        "Null on a RESYNC of the whole site, which stands for events that are no longer kept."
    )
    async def thread(self, info: Info) -> Thread | None:
        return await Thread.load_by_id(info, self.event.about)

    @resolver("Those that it is about. One that has been hidden since is a placeholder.")
    async def comments(self, info: Info) -> list[Comment]:
        ids = [((), CommentId(self.event.about or 0, number)) for number in self.event.numbers]
        return [comment for _, comment in await find_comments(info, ids)]


@strawberry.type(description="A stretch of the site's feed.")
class SiteEventPage:
    events: list[SiteEvent] = strawberry.field(description="Oldest first.")
    cursor: str = strawberry.field(
        description="Pass as `after` next time, even if there were none."
    )
    has_more: bool = strawberry.field(description="Whether there are more already.")
