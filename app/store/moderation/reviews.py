"""The moderators' review queue, and the texts from it that train the classifier."""

from collections.abc import Collection
from typing import NamedTuple

import orjson
from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query, sql, variant
from app.domain import limits
from app.domain.ids import CommentId
from app.domain.moderation.records import WAITING, Review, ReviewStatus
from app.domain.moderation.verdicts import Signal, SignalKind
from app.domain.pagination import PageRequest
from app.store import pagination
from app.store.rows import id_columns, to_comment_id

_OLDEST_FIRST = {"sign": "+", "comparison": ">", "direction": "ASC"}
_NEWEST_FIRST = {"sign": "-", "comparison": "<", "direction": "DESC"}
# A statement for each number of statuses asked for, and for whether the newest comes first.
_QUEUES = {
    (statuses, newest_first): variant(
        "review_queue",
        parts=" UNION ALL ".join(
            sql("reviews_in_status", status=f":status{index}", **order) for index in range(statuses)
        ),
    )
    for statuses in range(1, len(ReviewStatus) + 1)
    for newest_first, order in ((False, _OLDEST_FIRST), (True, _NEWEST_FIRST))
}


class ReviewOutcome(NamedTuple):
    status: ReviewStatus
    score: float
    signals: tuple[Signal, ...]
    decided_revision: int | None = None


class DecidedText(NamedTuple):
    text: str
    was_removed: bool
    signals: tuple[Signal, ...]


async def by_comment(db: Session, ids: Collection[CommentId]) -> dict[CommentId, Review]:
    rows = await db.fetch(query("reviews_by_comment"), **id_columns(ids))
    return {review.comment: review for review in map(_review, rows)}


async def of(db: Session, id: CommentId) -> Review | None:
    return (await by_comment(db, [id])).get(id)


async def by_id(db: Session, site_id: int, ids: Collection[int]) -> dict[int, Review]:
    rows = await db.fetch(query("reviews_by_id"), site_id=site_id, ids=ids)
    return {review.id: review for review in map(_review, rows)}


async def save(db: Transaction, site_id: int, id: CommentId, outcome: ReviewOutcome) -> int:
    signals = orjson.dumps([signal._asdict() for signal in outcome.signals]).decode()
    columns = {**id._asdict(), **outcome._asdict(), "signals": signals}
    [row] = await db.fetch(query("save_review"), site_id=site_id, waiting=WAITING, **columns)
    return int(row["id"])


async def withdraw(db: Transaction, thread_id: int, numbers: Collection[int]) -> list[int]:
    """Withdraws the comments' reviews, deletes their reports, and returns the reviews' ids."""
    rows = await db.fetch(query("withdraw_reviews"), thread_id=thread_id, numbers=numbers)
    return [row["id"] for row in rows]


async def queue(
    db: Session,
    site_id: int,
    statuses: set[ReviewStatus],
    newest_first: bool,
    page_request: PageRequest,
) -> pagination.KeyedItems[Review]:
    if not statuses:
        return []
    params = {f"status{index}": status for index, status in enumerate(statuses)}
    statement = _QUEUES[len(statuses), newest_first]
    return await pagination.read(db, statement, page_request, _review, site_id=site_id, **params)


async def count(db: Session, site_id: int, statuses: set[ReviewStatus]) -> int:
    [row] = await db.fetch(
        query("count_reviews"), site_id=site_id, statuses=statuses, limit=limits.QUEUE_COUNT
    )
    return int(row[0])


async def decided_texts(db: Session, site_id: int, limit: int) -> list[DecidedText]:
    """The latest texts that a moderator has judged, oldest first."""
    rows = await db.fetch(query("decided_texts"), site_id=site_id, limit=limit)
    return [
        DecidedText(body, status == ReviewStatus.REMOVED, _signals(signals))
        for body, status, signals in reversed(rows)
    ]


async def unjudged_texts(db: Session, site_id: int, limit: int) -> list[str]:
    return [row[0] for row in await db.fetch(query("unjudged_texts"), site_id=site_id, limit=limit)]


def _review(row: Record) -> Review:
    return Review(
        row["id"],
        to_comment_id(row),
        ReviewStatus(row["status"]),
        row["score"],
        _signals(row["signals"]),
        row["decided_revision"],
        row["since"],
    )


def _signals(text: str) -> tuple[Signal, ...]:
    return tuple(
        Signal(SignalKind(signal["kind"]), signal["score"], signal["detail"])
        for signal in orjson.loads(text)
    )
