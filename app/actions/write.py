"""A transaction that logs its events, and announces them once it has committed.

Locks are taken in one order: vote rows, thread rows by id, comments. Whoever changes a comment
holds its thread's lock, so what they read of that thread stays true until they commit.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from app.actions.services import Caller, Services
from app.domain.errors import NotFound
from app.domain.events import Event, Kind
from app.domain.ids import CommentId
from app.domain.records import Comment, Thread
from app.domain.visibility import can_find
from app.store import comments, events, threads
from app.store.database import Session, Transaction


@dataclass
class Write:
    db: Transaction
    events: list[Event] = field(default_factory=list)

    async def emit(self, kind: Kind, changes: Mapping[Thread, Sequence[int]]) -> None:
        self.events += await events.append(self.db, kind, changes)

    async def lock_comment(self, caller: Caller, id: CommentId) -> tuple[Thread, Comment]:
        thread = (await threads.lock(self.db, [id.thread_id])).get(id.thread_id)
        return await find_comment(self.db, caller, thread, id)


@asynccontextmanager
async def writing(services: Services) -> AsyncIterator[Write]:
    async with services.db.transaction() as db:
        write = Write(db)
        yield write
    await services.hub.announce(write.events)


async def find_comment(
    db: Session, caller: Caller, thread: Thread | None, id: CommentId
) -> tuple[Thread, Comment]:
    if thread and thread.site_id == caller.site.id:
        comment = (await comments.by_id(db, [id])).get(id)
        if comment and can_find(caller.viewer, comment):
            return thread, comment
    raise NotFound("There is no such comment.")
