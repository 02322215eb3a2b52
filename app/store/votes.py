from collections.abc import Collection, Mapping
from typing import NamedTuple

from asyncpg import Record

from app.domain.ids import CommentId
from app.domain.ranks import FULL_WEIGHT, Ranks, Tally, rank
from app.domain.records import Comment, Vote
from app.store import comments
from app.store.database import Session, Transaction
from app.store.queries import query

_TALLY_COLUMNS = CommentId._fields + Tally._fields + Ranks._fields


class Claim(NamedTuple):
    votes: int
    changes: dict[CommentId, Tally]


async def cast(db: Session, id: CommentId, user_id: int, vote: Vote) -> Comment:
    """Stores the vote, and returns the comment with counts that include it."""
    voter = {**id._asdict(), "user_id": user_id}
    await db.fetch(query("cast_vote"), **voter, value=vote, weight=FULL_WEIGHT)
    [row] = await db.fetch(query("comment_with_own_vote", comment=comments.COLUMNS), **voter)
    stored = comments.to_comment(row)
    upvotes = stored.upvotes + row["upvotes_due"]
    downvotes = stored.downvotes + row["downvotes_due"]
    return stored._replace(upvotes=upvotes, downvotes=downvotes, score=upvotes - downvotes)


async def of_user(db: Session, user_id: int, ids: Collection[CommentId]) -> dict[CommentId, Vote]:
    rows = await db.fetch(query("votes_of_user"), user_id=user_id, **comments.id_columns(ids))
    return {_comment_id(row): Vote(row["value"]) for row in rows}


async def claim_uncounted(db: Transaction, most: int) -> Claim:
    rows = await db.fetch(query("claim_uncounted_votes"), most=most)
    return Claim(sum(row["votes"] for row in rows), {_comment_id(row): _tally(row) for row in rows})


async def drift(db: Session, ids: Collection[CommentId]) -> dict[CommentId, Tally]:
    """What must be added to the counts of those comments whose counts are wrong."""
    rows = await db.fetch(query("count_drift"), full_weight=FULL_WEIGHT, **comments.id_columns(ids))
    return {_comment_id(row): _tally(row) for row in rows}


async def add_to_counts(db: Transaction, changes: Mapping[CommentId, Tally]) -> list[CommentId]:
    """Returns those of the comments that the public can find. Their threads must be locked."""
    stored = await db.fetch(query("tallies"), **comments.id_columns(changes))
    rows = []
    for row in stored:
        tally = _tally(row).plus(changes[_comment_id(row)])
        rows.append((*_comment_id(row), *tally, *rank(tally, row["created_at"])))
    columns = {name: [row[index] for row in rows] for index, name in enumerate(_TALLY_COLUMNS)}
    await db.fetch(query("save_tallies"), **columns)
    return [_comment_id(row) for row in stored if row["was_public"]]


def _comment_id(row: Record) -> CommentId:
    return CommentId(row["thread_id"], row["number"])


def _tally(row: Record) -> Tally:
    return Tally(*(row[field] for field in Tally._fields))
