from datetime import datetime, timedelta
from typing import NamedTuple

from app.database.pool import Session
from app.database.statements import Query, query

_ROWS_A_DELETE = 5_000


class TimeSpan(NamedTuple):
    since: datetime
    until: datetime


async def claim_run(db: Session, job: str, interval: timedelta) -> TimeSpan | None:
    rows = await db.fetch(query("claim_job_run"), job=job, interval=interval)
    return TimeSpan(*rows[0]) if rows else None


async def finish_run(db: Session, job: str, span: TimeSpan) -> None:
    await db.fetch(query("finish_job_run"), job=job, through=span.until)


async def delete_in_batches(db: Session, deleting: Query, **parameters: object) -> None:
    """The statement deletes `most` rows and counts them. Each commits, so no backlog is too big."""
    while (await db.fetch(deleting, **parameters, most=_ROWS_A_DELETE))[0][0] >= _ROWS_A_DELETE:
        pass


async def ping(db: Session) -> None:
    await db.fetch(query("ping"))
