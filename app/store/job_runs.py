"""Lets one process in each interval run a periodic job, and records the time covered."""

from datetime import datetime, timedelta
from typing import NamedTuple

from app.database.pool import Session
from app.database.statements import query


class TimeSpan(NamedTuple):
    since: datetime
    until: datetime


async def claim_run(db: Session, job: str, interval: timedelta) -> TimeSpan | None:
    """The span of time that this run must cover, or None if one began within the interval."""
    rows = await db.fetch(query("claim_job_run"), job=job, interval=interval)
    return TimeSpan(*rows[0]) if rows else None


async def finish_run(db: Session, job: str, span: TimeSpan) -> None:
    await db.fetch(query("finish_job_run"), job=job, through=span.until)
