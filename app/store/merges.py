from collections.abc import Collection

from app.domain.paths import shifted
from app.domain.records import Thread
from app.store import threads
from app.store.database import Session, Transaction
from app.store.queries import query

# Idempotency keys and the audit log keep the old ids, which go on resolving.
_FOLLOWING_TABLES = (
    "votes",
    "shadow_votes",
    "reviews",
    "reports",
    "checks",
    "brigades",
    "notifications",
)


async def lock_votes(db: Transaction, thread_id: int, most: int) -> int:
    await db.fetch(query("lock_brigades_of_thread"), source=thread_id)
    [row] = await db.fetch(query("lock_votes_of_thread"), source=thread_id, most=most)
    return int(row[0])


async def merge(db: Transaction, source: Thread, target: Thread) -> None:
    """The source's comments take the numbers after the target's. Both must be locked."""
    move = {"source": source.id, "target": target.id, "offset": target.last_number}
    rows = await db.fetch(query("paths_of_thread"), **move)
    await db.fetch(
        query("move_comments"),
        **move,
        numbers=[row["number"] for row in rows],
        paths=[shifted(row["path"], target.last_number) for row in rows],
    )
    for table in _FOLLOWING_TABLES:
        await db.fetch(query("move_rows", table=table), **move)
    await db.fetch(query("point_to_target"), **move)
    await threads.adjust_counts(
        db,
        target.id,
        added=source.last_number,
        public_change=source.comment_count,
        top_level_change=source.top_level_count,
    )
    await threads.note_locked_branches(db, target.id)


async def forward_stray_votes(db: Session, merged_ids: Collection[int]) -> None:
    await db.fetch(query("forward_stray_votes"), thread_ids=merged_ids)
