"""What happened lately in topics, questions and users' names: the truth behind Redis's indexes."""

from collections.abc import Collection

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import comment_id_in, id_columns, query, sql, variant
from app.domain.ids import CommentId
from app.domain.questions.feed import (
    MAX_ITEMS_PER_QUESTION,
    FeedCandidate,
    FollowKind,
    FollowTarget,
)

# Of a user's comments, so that one who only writes under articles costs no more than another.
_MAX_SEARCHED = 500

_OF_MANY = {
    kind: variant(
        "activity_of_sources",
        one=sql(
            f"activity_of_{kind}",
            id="wanted.source_id",
            active=f"({sql('active_questions', id='wanted.source_id')})",
        ),
    )
    for kind in FollowKind
}
_OF_ONE = {
    kind: variant(f"activity_of_{kind}", id=":id::bigint", active="unnest(:thread_ids::bigint[])")
    for kind in FollowKind
}
_ACTIVE_QUESTIONS = variant("active_questions", id=":id")


async def note_in_topics(db: Transaction, thread_ids: Collection[int]) -> None:
    await db.fetch(query("note_topic_activity"), thread_ids=thread_ids)


async def recent(
    db: Session, sources: Collection[FollowTarget], most: int
) -> dict[FollowTarget, list[FeedCandidate]]:
    """Newest first, by one short index scan for each."""
    found: dict[FollowTarget, list[FeedCandidate]] = {source: [] for source in sources}
    bounds = {"most": most, "most_of_one": MAX_ITEMS_PER_QUESTION, "most_searched": _MAX_SEARCHED}
    read = _read_one_by_one if await db.is_sharded() else _read_together
    for kind in FollowKind:
        if ids := [source.id for source in sources if source.kind is kind]:
            for id, row in await read(db, kind, ids, bounds):
                found[FollowTarget(kind, id)].append(
                    FeedCandidate(row["seniority"], comment_id_in(row))
                )
    return {source: sorted(activities)[:most] for source, activities in found.items()}


async def _read_together(
    db: Session, kind: FollowKind, ids: list[int], bounds: dict[str, int]
) -> list[tuple[int, Record]]:
    rows = await db.fetch(_OF_MANY[kind], ids=ids, **bounds)
    return [(row[0], row) for row in rows]


async def _read_one_by_one(
    db: Session, kind: FollowKind, ids: list[int], bounds: dict[str, int]
) -> list[tuple[int, Record]]:
    """Citus runs no lateral join that looks across shards."""
    found = []
    for id in ids:
        thread_ids = []
        if kind is FollowKind.TOPIC:
            rows = await db.fetch(_ACTIVE_QUESTIONS, id=id, **bounds)
            thread_ids = [row[0] for row in rows]
        rows = await db.fetch(_OF_ONE[kind], id=id, thread_ids=thread_ids, **bounds)
        found += [(id, row) for row in rows]
    return found


async def hot_ranks(
    db: Session, ids: Collection[CommentId], user_id: int
) -> dict[CommentId, float]:
    """Of those that are public, and not the user's own."""
    rows = await db.fetch(query("ranks_for_feed"), user_id=user_id, **id_columns(ids))
    return {comment_id_in(row): row["hot_rank"] for row in rows}
