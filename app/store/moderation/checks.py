"""The queue of checks that run on a comment after it is written."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from app.database.pool import Session, Transaction
from app.database.queue_claims import RowQueue
from app.database.statements import query
from app.domain.ids import CommentId
from app.domain.moderation.records import CheckKind

_MAX_DELAY = timedelta(hours=1)
_DUE = RowQueue(select="due_checks", claim="claim_checks")


class Check(NamedTuple):
    kind: CheckKind
    comment: CommentId
    revision: int
    attempts: int
    site_slug: str


async def enqueue(
    db: Transaction, site_id: int, id: CommentId, revision: int, kinds: Collection[CheckKind]
) -> None:
    if kinds:
        await db.fetch(
            query("enqueue_checks"), site_id=site_id, **id._asdict(), revision=revision, kinds=kinds
        )


async def claim(db: Session, kind: CheckKind, limit: int, first_delay: timedelta) -> list[Check]:
    """Claims due checks. Each comes due again, after a doubling delay, unless it is finished."""
    delays = {"first_delay": first_delay, "max_delay": _MAX_DELAY}
    rows = await _DUE.claim(db, limit, kind=kind, **delays)
    return [Check(kind, CommentId(thread_id, number), *rest) for thread_id, number, *rest in rows]


async def finish(db: Session, check: Check) -> None:
    await db.fetch(query("finish_check"), **check.comment._asdict(), **check._asdict())
