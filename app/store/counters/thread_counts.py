"""Counters as PostgreSQL has them. Their rows are locked after thread rows, in order of id."""

from collections import Counter
from collections.abc import Collection, Mapping

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.comments.records import Thread
from app.domain.counters.records import Counts, CountsDelta, CountsSnapshot, clamp_count
from app.domain.ids import CommentId
from app.store.rows import id_columns, to_comment_id


async def by_digest(db: Session, digests: Collection[bytes]) -> dict[bytes, CountsSnapshot]:
    rows = await db.fetch(query("counts_by_digest"), digests=digests)
    return {row["digest"]: _snapshot(row) for row in rows}


async def by_thread(db: Session, ids: Collection[int]) -> list[CountsSnapshot]:
    """The counts of some threads, and of the threads that were merged into them."""
    return list(map(_snapshot, await db.fetch(query("counts_by_thread"), ids=ids)))


async def epoch(db: Session) -> int:
    return int((await db.fetch(query("current_epoch")))[0][0])


async def views_of_answers(db: Session, ids: Collection[CommentId]) -> dict[CommentId, int]:
    rows = await db.fetch(query("views_of_answers"), **id_columns(ids))
    return {to_comment_id(row): clamp_count(row["views"]) for row in rows}


async def add_follows(db: Transaction, thread_id: int, change: int) -> None:
    """Changes a locked thread's follow count. After commit, call `services.counters.refresh`."""
    await db.fetch(query("add_follows"), thread_id=thread_id, change=change)


async def lock(db: Transaction, ids: Collection[int]) -> dict[int, int]:
    """Locks threads' count rows, and returns the last flush batch that each has counted."""
    await db.fetch(query("lock_counts"), thread_ids=ids)
    return {row[0]: row[1] for row in await db.fetch(query("last_batches"), ids=ids)}


async def add(db: Transaction, deltas: Mapping[int, CountsDelta]) -> None:
    """Adds views and shares to threads, whose count rows must be locked."""
    await db.fetch(
        query("add_views_and_shares"),
        ids=list(deltas),
        views=[delta.views for delta in deltas.values()],
        shares=[delta.shares for delta in deltas.values()],
        batches=[delta.batch for delta in deltas.values()],
    )
    if answers := {
        CommentId(id, number): views
        for id, delta in deltas.items()
        for number, views in delta.answer_views.items()
    }:
        await db.fetch(
            query("add_answer_views"), **id_columns(answers), views=list(answers.values())
        )


async def merge(db: Transaction, source: Thread, target: Thread) -> None:
    """Moves views and shares. The flush forwards those that are still in Redis."""
    await lock(db, [source.id, target.id])
    [(views, shares)] = await db.fetch(query("views_and_shares"), thread_id=source.id)
    rows = await db.fetch(query("take_answer_views"), thread_id=source.id)
    answers = Counter({row["number"] + target.last_number: row["views"] for row in rows})
    await add(
        db,
        {
            source.id: CountsDelta(0, -views, -shares),
            target.id: CountsDelta(0, views, shares, answers),
        },
    )


def _snapshot(row: Record) -> CountsSnapshot:
    counts = Counts._make(clamp_count(row[name] or 0) for name in Counts._fields)
    return CountsSnapshot(row["id"], row["version"], row["merged_into"] is not None, counts)
