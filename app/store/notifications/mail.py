"""The queue of notification emails, and users' choices about email."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from app.database.pool import Session
from app.database.queue_claims import RowQueue
from app.database.statements import query
from app.domain.ids import CommentId
from app.domain.notifications.records import NotificationKind
from app.store.job_runs import TimeSpan
from app.store.rows import to_comment_id

# With the delay doubling, the last retry comes after about 17 hours.
_RETRIES, _FIRST_DELAY = 10, timedelta(minutes=1)
_DUE = RowQueue(select="due_mail", claim="claim_mail")


class PendingEmail(NamedTuple):
    comment: CommentId
    user_id: int
    kind: NotificationKind


class Recipient(NamedTuple):
    email: str
    unsubscribe_secret: UUID
    site_slug: str


async def claim(db: Session) -> PendingEmail | None:
    """Claims one due email. It is retried after a doubling delay, unless it is finished."""
    delays = {"retries": _RETRIES, "first_delay": _FIRST_DELAY}
    for row in await _DUE.claim(db, 1, **delays):
        return PendingEmail(to_comment_id(row), row["user_id"], NotificationKind(row["kind"]))
    return None


async def finish(db: Session, email: PendingEmail) -> None:
    await db.fetch(query("finish_mail"), **email.comment._asdict(), user_id=email.user_id)


async def recipient(db: Session, user_id: int) -> Recipient | None:
    rows = await db.fetch(query("mail_recipient"), user_id=user_id)
    return Recipient(*rows[0]) if rows else None


async def moderators_to_notify(db: Session, span: TimeSpan) -> dict[int, int]:
    """For each moderator of a site with a hold in the span, how many comments are still held."""
    site_ids = [row[0] for row in await db.fetch(query("sites_with_new_holds"), **span._asdict())]
    rows = await db.fetch(query("moderators_to_notify"), site_ids=site_ids) if site_ids else []
    return dict(map(tuple, rows))


async def is_wanted(db: Session, user_id: int) -> bool:
    return bool((await db.fetch(query("wants_email"), user_id=user_id))[0][0])


async def set_wanted(db: Session, user_id: int, wants_email: bool) -> None:
    await db.fetch(query("set_wants_email"), user_id=user_id, wants_email=wants_email)


async def unsubscribe(db: Session, secret: UUID) -> None:
    await db.fetch(query("unsubscribe"), secret=secret)
