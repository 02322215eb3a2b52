"""Users' reports on comments."""

from collections.abc import Sequence
from typing import NamedTuple

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.ids import CommentId
from app.domain.moderation.records import Report, ReportReason
from app.domain.pagination import PageRequest
from app.store import pagination
from app.store.rows import to_comment_id


class NewReport(NamedTuple):
    user_id: int
    reason: ReportReason
    note: str | None
    is_established: bool
    is_settled: bool


class OpenReports(NamedTuple):
    """Counts of the reports on a comment since its last decision."""

    by_reason: dict[ReportReason, int]
    # How many of the reports come from established users.
    by_established: int


async def add(db: Transaction, id: CommentId, report: NewReport) -> bool:
    """Returns False if the user has reported the comment already."""
    return bool(await db.fetch(query("add_report"), **id._asdict(), **report._asdict()))


async def still_open(db: Transaction, id: CommentId) -> OpenReports:
    rows = await db.fetch(query("open_reports"), **id._asdict())
    by_reason = {ReportReason(row["reason"]): row["reports"] for row in rows}
    return OpenReports(by_reason, sum(row["established"] for row in rows))


async def settle(db: Transaction, id: CommentId) -> None:
    await db.fetch(query("settle_reports"), **id._asdict())


async def on_comments(
    db: Session, ids: Sequence[CommentId], page_request: PageRequest
) -> dict[CommentId, pagination.KeyedItems[Report]]:
    statement = query("reports_on_comments")
    return await pagination.read_for_comments(db, statement, page_request, _report, ids)


async def by_user(
    db: Session, user_id: int, page_request: PageRequest
) -> pagination.KeyedItems[Report]:
    statement = query("reports_by_user")
    return await pagination.read(db, statement, page_request, _report, user_id=user_id)


def _report(row: Record) -> Report:
    reason = ReportReason(row["reason"])
    return Report(to_comment_id(row), row["user_id"], reason, row["note"], row["created_at"])
