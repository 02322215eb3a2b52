"""The recent activity of topics, questions and users, from which Redis's indexes are built."""

from collections.abc import Collection

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query, sql, variant
from app.domain.ids import CommentId
from app.domain.questions.feed import (
    MAX_ITEMS_PER_QUESTION,
    FeedCandidate,
    FollowKind,
    FollowTarget,
)
from app.store.rows import id_columns, to_comment_id

# How many of a user's latest comments are searched for questions and answers. It bounds the cost
# for a user who only comments under articles.
_MAX_SEARCHED = 500

_OF_MANY = {
    kind: variant(
        "activity_of_sources",
        activity=sql(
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


async def touch_question_topics(db: Transaction, thread_ids: Collection[int]) -> None:
    await db.fetch(query("touch_question_topics"), thread_ids=thread_ids)


async def recent(
    db: Session, sources: Collection[FollowTarget], limit: int
) -> dict[FollowTarget, list[FeedCandidate]]:
    """Each source's latest questions and answers, newest first, by a short index scan for each."""
    found: dict[FollowTarget, list[FeedCandidate]] = {source: [] for source in sources}
    bounds = {
        "limit": limit,
        "max_per_question": MAX_ITEMS_PER_QUESTION,
        "max_searched": _MAX_SEARCHED,
    }
    read = _read_one_by_one if await db.is_sharded() else _read_in_one_statement
    for kind in FollowKind:
        if ids := [source.id for source in sources if source.kind is kind]:
            for id, row in await read(db, kind, ids, bounds):
                found[FollowTarget(kind, id)].append(
                    FeedCandidate(row["seniority"], to_comment_id(row))
                )
    return {source: sorted(activities)[:limit] for source, activities in found.items()}


async def _read_in_one_statement(
    db: Session, kind: FollowKind, ids: list[int], bounds: dict[str, int]
) -> list[tuple[int, Record]]:
    rows = await db.fetch(_OF_MANY[kind], ids=ids, **bounds)
    return [(row[0], row) for row in rows]


async def _read_one_by_one(
    db: Session, kind: FollowKind, ids: list[int], bounds: dict[str, int]
) -> list[tuple[int, Record]]:
    """Reads each source separately, because Citus runs no lateral join across shards."""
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
    """The hot ranks of some comments, leaving out hidden ones and the user's own."""
    rows = await db.fetch(query("ranks_for_feed"), user_id=user_id, **id_columns(ids))
    return {to_comment_id(row): row["hot_rank"] for row in rows}
