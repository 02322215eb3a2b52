"""The outbox, where threads' events wait for the relay."""

from datetime import datetime
from typing import NamedTuple

from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.events import EventKind


class OutboxEntry(NamedTuple):
    site_id: int
    thread_id: int
    kind: EventKind
    numbers: tuple[int, ...]
    created_at: datetime


async def has_events(db: Session) -> bool:
    return bool((await db.fetch(query("outbox_has_events")))[0][0])


async def take(db: Transaction, limit: int) -> list[OutboxEntry]:
    """Removes and returns the oldest entries, or none while another process is relaying."""
    if not (await db.fetch(query("lock_relay")))[0][0]:
        return []
    return [
        OutboxEntry(site_id, thread_id, EventKind(kind), tuple(numbers), created_at)
        for site_id, thread_id, kind, numbers, created_at in await db.fetch(
            query("take_from_outbox"), limit=limit
        )
    ]
