"""The audit log of a site's moderation."""

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query, variant
from app.domain.moderation.records import AuditAction, AuditEntry, StoredAuditEntry
from app.domain.pagination import PageRequest
from app.store import pagination

_OF_SITE = variant("audit_entries", scope="")
_ABOUT_USER = variant("audit_entries", scope="AND user_id = :user_id")


async def add(db: Transaction, site_id: int, actor_id: int | None, entry: AuditEntry) -> None:
    await db.fetch(query("add_audit_entry"), site_id=site_id, actor_id=actor_id, **entry._asdict())


async def entries(
    db: Session, site_id: int, user_id: int | None, page_request: PageRequest
) -> pagination.KeyedItems[StoredAuditEntry]:
    statement = _OF_SITE if user_id is None else _ABOUT_USER
    return await pagination.read(
        db, statement, page_request, _entry, site_id=site_id, user_id=user_id
    )


def _entry(row: Record) -> StoredAuditEntry:
    _, id, actor_id, created_at, action, *rest = row
    return StoredAuditEntry(id, actor_id, created_at, AuditEntry(AuditAction(action), *rest))
