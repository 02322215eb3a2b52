"""Stores votes, and adds them to comments' counts when they are flushed."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.comments.ranks import FULL_WEIGHT, Ranks, VoteTally, rank
from app.domain.comments.records import Comment, Vote
from app.domain.ids import CommentId
from app.store.comments import comments
from app.store.rows import id_columns, to_comment_id
from app.store.viewer_facts import viewer_fact

_TALLY_COLUMNS = ("thread_ids", "number", *VoteTally._fields, *Ranks._fields)


class NewVote(NamedTuple):
    comment: CommentId
    user_id: int
    vote: Vote
    weight: int
    by_newcomer: bool


class VoteResult(NamedTuple):
    # Its counts include the vote, or will once the voter's overlay is applied.
    comment: Comment
    has_overlay: bool


class ClaimedVotes(NamedTuple):
    """How many votes a flush has claimed, and the change that they make to each comment."""

    votes: int
    changes: dict[CommentId, VoteTally]


async def cast(db: Session, new_votes: Sequence[NewVote]) -> list[VoteResult | None]:
    """Stores a batch of votes. A result is None if a merge has moved its comment meanwhile."""
    last = {(new.comment, new.user_id): new for new in new_votes}
    ids, user_ids, values, weights, by_newcomers = zip(*last.values(), strict=True)
    voters = {**id_columns(ids), "user_ids": user_ids}
    await db.fetch(
        query("cast_votes"), **voters, values=values, weights=weights, by_newcomers=by_newcomers
    )
    rows = await db.fetch(query("comments_with_counted_votes"), **voters)
    by_voter = {(to_comment_id(row), row["user_id"]): row for row in rows}
    return [
        VoteResult(
            comments.to_comment(row).with_vote(new.vote, row["counted"] or 0),
            bool(row["has_overlay"]),
        )
        if (row := by_voter.get((new.comment, new.user_id)))
        else None
        for new in new_votes
    ]


@viewer_fact(default=Vote.NONE)
async def viewer_vote(
    db: Session, user_ids: Collection[int], ids: Collection[CommentId]
) -> list[tuple[int, CommentId, Vote]]:
    """Users' votes on comments. An overlay's shadow votes take their place."""
    rows = await db.fetch(query("votes_of_users"), user_ids=user_ids, **id_columns(ids))
    return [(row["user_id"], to_comment_id(row), Vote(row["value"])) for row in rows]


async def flush_scopes(db: Session) -> list[int | None]:
    """The thread ids to flush one by one, as Citus needs, or else `[None]` for all at once."""
    if not await db.is_sharded():
        return [None]
    return [row[0] for row in await db.fetch(query("threads_with_uncounted_votes"))]


async def claim_uncounted(
    db: Transaction, limit: int, skipped_threads: Collection[int], scope: int | None
) -> ClaimedVotes:
    rows = await db.fetch(
        query("claim_uncounted_votes"), limit=limit, skipped=skipped_threads, thread_id=scope
    )
    return ClaimedVotes(
        sum(row["votes"] for row in rows), {to_comment_id(row): _tally(row) for row in rows}
    )


async def drift(db: Session, ids: Collection[CommentId]) -> dict[CommentId, VoteTally]:
    """The correction for each comment whose counts differ from its votes."""
    rows = await db.fetch(query("count_drift"), full_weight=FULL_WEIGHT, **id_columns(ids))
    return {to_comment_id(row): _tally(row) for row in rows}


async def add_to_counts(db: Transaction, changes: Mapping[CommentId, VoteTally]) -> list[CommentId]:
    """Updates counts and ranks, and returns the comments that the public can find.

    Their threads must be locked.
    """
    stored = await db.fetch(query("vote_tallies"), **id_columns(changes))
    rows = []
    for row in stored:
        tally = _tally(row).plus(changes[to_comment_id(row)])
        rows.append((*to_comment_id(row), *tally, *rank(tally, row["created_at"])))
    columns = {name: [row[index] for row in rows] for index, name in enumerate(_TALLY_COLUMNS)}
    await db.fetch(query("save_vote_tallies"), **columns)
    return [to_comment_id(row) for row in stored if row["was_public"]]


def _tally(row: Record) -> VoteTally:
    return VoteTally(*(row[field] for field in VoteTally._fields))
