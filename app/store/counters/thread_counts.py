"""Counters as PostgreSQL has them. Their rows are locked after thread rows, in order of id."""

from collections import Counter
from collections.abc import Collection, Mapping

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import comment_id_in, id_columns, query
from app.domain.comments.records import Thread
from app.domain.counters.records import Counts, CountsDelta, CountsSnapshot, saturated
from app.domain.ids import CommentId


async def by_digest(db: Session, digests: Collection[bytes]) -> dict[bytes, CountsSnapshot]:
    rows = await db.fetch(query("counts_by_digest"), digests=digests)
    return {row["digest"]: _reading(row) for row in rows}


async def by_thread(db: Session, ids: Collection[int]) -> list[CountsSnapshot]:
    """With the threads that were merged into these."""
    return list(map(_reading, await db.fetch(query("counts_by_thread"), ids=ids)))


async def epoch(db: Session) -> int:
    return int((await db.fetch(query("epoch_of_counts")))[0][0])


async def views_of_answers(db: Session, ids: Collection[CommentId]) -> dict[CommentId, int]:
    rows = await db.fetch(query("views_of_answers"), **id_columns(ids))
    return {comment_id_in(row): saturated(row["views"]) for row in rows}


async def add_follows(db: Transaction, thread_id: int, change: int) -> None:
    """The thread must be locked. After the commit, call `services.counters.refresh`."""
    await db.fetch(query("add_follows"), thread_id=thread_id, change=change)


async def lock(db: Transaction, ids: Collection[int]) -> dict[int, int]:
    """Returns the last batch that each thread has counted."""
    await db.fetch(query("lock_counts"), thread_ids=ids)
    return {row[0]: row[1] for row in await db.fetch(query("last_batches"), ids=ids)}


async def add(db: Transaction, gains: Mapping[int, CountsDelta]) -> None:
    """The threads' counts must be locked."""
    await db.fetch(
        query("add_views_and_shares"),
        ids=list(gains),
        views=[gain.views for gain in gains.values()],
        shares=[gain.shares for gain in gains.values()],
        batches=[gain.batch for gain in gains.values()],
    )
    if answers := {
        CommentId(id, number): views
        for id, gain in gains.items()
        for number, views in gain.answer_views.items()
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


def _reading(row: Record) -> CountsSnapshot:
    counts = Counts._make(saturated(row[name] or 0) for name in Counts._fields)
    return CountsSnapshot(row["id"], row["version"], row["merged_into"] is not None, counts)
