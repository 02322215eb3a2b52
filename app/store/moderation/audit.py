from datetime import datetime
from typing import NamedTuple

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.moderation.records import AuditAction, AuditEntry, Deed
from app.domain.pagination import Stretch
from app.store import pagination


class Hour(NamedTuple):
    start: datetime
    posted: int
    held: int
    approved: int
    removed: int


async def by_hour(db: Session, site_id: int, hours: int) -> list[Hour]:
    return [
        Hour(*row)
        for row in await db.fetch(query("activity_by_hour"), site_id=site_id, hours=hours)
    ]


async def add(db: Transaction, site_id: int, actor_id: int | None, deed: Deed) -> None:
    await db.fetch(query("add_audit_entry"), site_id=site_id, actor_id=actor_id, **deed._asdict())


async def entries(
    db: Session, site_id: int, user_id: int | None, stretch: Stretch
) -> pagination.Keyed[AuditEntry]:
    reading = query("audit_entries", about="" if user_id is None else "AND user_id = :user_id")
    return await pagination.read(db, reading, stretch, _entry, site_id=site_id, user_id=user_id)


def _entry(row: Record) -> AuditEntry:
    _, id, actor_id, created_at, action, *rest = row
    return AuditEntry(id, actor_id, created_at, Deed(AuditAction(action), *rest))
