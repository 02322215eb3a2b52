"""A transaction that logs its events, and announces them once it has committed.

Locks are taken in one order: vote rows, thread rows by id, comments. Whoever changes a comment
holds its thread's lock, so what they read of that thread stays true until they commit.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from app.actions.services import Caller, Services
from app.domain.errors import NotFound
from app.domain.events import Event, Kind
from app.domain.identity import Viewer
from app.domain.ids import CommentId
from app.domain.records import Comment, Thread
from app.domain.visibility import can_find
from app.store import comments, events, threads
from app.store.database import Session, Transaction


@dataclass
class Write:
    db: Transaction
    writer: Viewer | None
    events: list[Event] = field(default_factory=list)

    async def emit(self, kind: Kind, changes: Mapping[Thread, Sequence[int]]) -> None:
        writer_id = self.writer.user.id if self.writer else None
        self.events += await events.append(self.db, kind, changes, writer_id)

    async def lock_comment(self, caller: Caller, id: CommentId) -> tuple[Thread, Comment]:
        thread = (await threads.lock(self.db, [id.thread_id])).get(id.thread_id)
        return await find_comment(self.db, caller, thread, id)


@asynccontextmanager
async def writing(services: Services, writer: Viewer | None = None) -> AsyncIterator[Write]:
    async with services.db.transaction() as db:
        write = Write(db, writer)
        yield write
    await services.hub.announce(write.events)


@asynccontextmanager
async def writing_as(services: Services, caller: Caller, thread: str | int) -> AsyncIterator[Write]:
    """A user's write to the thread with this key or id. Their next read has it, on any process."""
    # Writers queue here, or those of one locked thread would take all the pool's connections.
    turn = services.thread_turns.setdefault((caller.site.id, thread), asyncio.Lock())
    async with turn, writing(services, caller.viewer) as write:
        yield write


async def find_comment(
    db: Session, caller: Caller, thread: Thread | None, id: CommentId
) -> tuple[Thread, Comment]:
    return found_by(caller, thread, (await comments.by_id(db, [id])).get(id))


def found_by(
    caller: Caller, thread: Thread | None, comment: Comment | None
) -> tuple[Thread, Comment]:
    if thread and comment and thread.site_id == caller.site.id and can_find(caller.viewer, comment):
        return thread, comment
    raise NotFound("There is no such comment.")
