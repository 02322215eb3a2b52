from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from asyncpg import Record

from app.domain.ids import CommentId
from app.domain.ranks import FULL_WEIGHT, Ranks, Tally, rank
from app.domain.records import Comment, Vote
from app.store import comments
from app.store.database import Session, Transaction
from app.store.queries import query

_TALLY_COLUMNS = CommentId._fields + Tally._fields + Ranks._fields


class Ballot(NamedTuple):
    comment: CommentId
    user_id: int
    vote: Vote


class Claim(NamedTuple):
    votes: int
    changes: dict[CommentId, Tally]


async def cast(db: Session, ballots: Sequence[Ballot]) -> list[Comment]:
    """Stores the votes, and returns for each its comment, with counts that include it."""
    last = {(ballot.comment, ballot.user_id): ballot.vote for ballot in ballots}
    voters = {**comments.id_columns([id for id, _ in last]), "user_ids": [user for _, user in last]}
    await db.fetch(query("cast_votes"), **voters, values=list(last.values()), weight=FULL_WEIGHT)
    rows = await db.fetch(query("comments_with_counted_votes", comment=comments.COLUMNS), **voters)
    by_voter = {(_comment_id(row), row["user_id"]): row for row in rows}
    return [_including(vote, by_voter[id, user_id]) for id, user_id, vote in ballots]


def _including(vote: Vote, row: Record) -> Comment:
    stored = comments.to_comment(row)
    upvotes = stored.upvotes + (vote > 0) - (row["counted"] > 0)
    downvotes = stored.downvotes + (vote < 0) - (row["counted"] < 0)
    return stored._replace(upvotes=upvotes, downvotes=downvotes, score=upvotes - downvotes)


async def of_user(db: Session, user_id: int, ids: Collection[CommentId]) -> dict[CommentId, Vote]:
    rows = await db.fetch(query("votes_of_user"), user_id=user_id, **comments.id_columns(ids))
    return {_comment_id(row): Vote(row["value"]) for row in rows}


async def claim_uncounted(db: Transaction, most: int, skipped_threads: Collection[int]) -> Claim:
    rows = await db.fetch(query("claim_uncounted_votes"), most=most, skipped=skipped_threads)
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
