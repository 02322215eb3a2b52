from datetime import datetime, timedelta
from typing import NamedTuple

from app.database.pool import Session
from app.database.statements import Query, query

_ROWS_A_DELETE = 5_000


class Span(NamedTuple):
    since: datetime
    until: datetime


async def take_turn(db: Session, job: str, interval: timedelta) -> Span | None:
    rows = await db.fetch(query("take_job_turn"), job=job, interval=interval)
    return Span(*rows[0]) if rows else None


async def finish_turn(db: Session, job: str, span: Span) -> None:
    await db.fetch(query("finish_job_turn"), job=job, through=span.until)


async def delete_in_batches(db: Session, deleting: Query, **parameters: object) -> None:
    """The statement deletes `most` rows and counts them. Each commits, so no backlog is too big."""
    while (await db.fetch(deleting, **parameters, most=_ROWS_A_DELETE))[0][0] >= _ROWS_A_DELETE:
        pass


async def ping(db: Session) -> None:
    await db.fetch(query("ping"))
