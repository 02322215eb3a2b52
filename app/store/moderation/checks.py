"""The queue of checks that run after a write, and what those checks consult."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from app.database.pool import Session, Transaction
from app.database.queue_claims import RowQueue
from app.database.statements import query
from app.domain.ids import CommentId
from app.domain.moderation.records import CheckKind

_LONGEST_DELAY = timedelta(hours=1)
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


async def claim(db: Session, kind: CheckKind, most: int, first_delay: timedelta) -> list[Check]:
    delays = {"first_delay": first_delay, "longest_delay": _LONGEST_DELAY}
    rows = await _DUE.claim(db, most, kind=kind, **delays)
    return [Check(kind, CommentId(thread_id, number), *rest) for thread_id, number, *rest in rows]


async def finish(db: Session, check: Check) -> None:
    await db.fetch(query("finish_check"), **check.comment._asdict(), **check._asdict())


async def listed_among(db: Session, domains: Collection[str]) -> dict[str, str]:
    """The name of a list for each of the domains that is on one."""
    return dict(map(tuple, await db.fetch(query("listed_among"), domains=domains)))


async def replace_domain_list(db: Transaction, name: str, domains: set[str]) -> None:
    await db.fetch(query("lock_domain_lists"))
    await db.fetch(query("clear_domain_list"), list=name)
    await db.copy("listed_domains", ("domain", "list"), ((domain, name) for domain in domains))


async def domain_lists(db: Session) -> dict[str, int]:
    return dict(map(tuple, await db.fetch(query("domain_lists"))))


async def heads(db: Session, site_id: int) -> dict[str, str]:
    """As JSON, by label."""
    return dict(map(tuple, await db.fetch(query("heads_of_site"), site_id=site_id)))


async def save_head(db: Session, site_id: int, label: str, head: str) -> None:
    await db.fetch(query("save_head"), site_id=site_id, label=label, head=head)


async def drop_heads(db: Session, site_id: int) -> None:
    await db.fetch(query("drop_heads"), site_id=site_id)
