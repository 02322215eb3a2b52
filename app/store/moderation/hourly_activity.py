"""Counts a site's posts and moderation decisions by the hour."""

from datetime import datetime
from typing import NamedTuple

from app.database.pool import Session
from app.database.statements import query


class HourCounts(NamedTuple):
    start: datetime
    posted: int
    held: int
    approved: int
    removed: int


async def by_hour(db: Session, site_id: int, hours: int) -> list[HourCounts]:
    """The counts of the latest hours, oldest first. The last is the current hour."""
    rows = await db.fetch(query("activity_by_hour"), site_id=site_id, hours=hours)
    return [HourCounts(*row) for row in rows]
