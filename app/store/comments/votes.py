from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import comment_id_in, id_columns, query
from app.domain.comments.ranks import FULL_WEIGHT, Ranks, VoteTally, rank
from app.domain.comments.records import Comment, Vote
from app.domain.ids import CommentId
from app.store.comments import comments
from app.store.viewer_facts import viewer_fact

_TALLY_COLUMNS = ("thread_ids", "number", *VoteTally._fields, *Ranks._fields)


class NewVote(NamedTuple):
    comment: CommentId
    user_id: int
    vote: Vote
    weight: int
    by_newcomer: bool


class VoteResult(NamedTuple):
    # With counts that include the vote, or that will under the voter's overlay.
    comment: Comment
    has_overlay: bool


class ClaimedVotes(NamedTuple):
    votes: int
    changes: dict[CommentId, VoteTally]


async def cast(db: Session, ballots: Sequence[NewVote]) -> list[VoteResult | None]:
    """Gives None for a vote whose comment a merge has moved meanwhile."""
    last = {(ballot.comment, ballot.user_id): ballot for ballot in ballots}
    ids, user_ids, values, weights, by_newcomers = zip(*last.values(), strict=True)
    voters = {**id_columns(ids), "user_ids": user_ids}
    await db.fetch(
        query("cast_votes"), **voters, values=values, weights=weights, by_newcomers=by_newcomers
    )
    rows = await db.fetch(
        query("comments_with_counted_votes"),
        **voters,
    )
    by_voter = {(comment_id_in(row), row["user_id"]): row for row in rows}
    return [
        VoteResult(
            comments.to_comment(row).with_vote(ballot.vote, row["counted"] or 0),
            bool(row["has_overlay"]),
        )
        if (row := by_voter.get((ballot.comment, ballot.user_id)))
        else None
        for ballot in ballots
    ]


@viewer_fact(default=Vote.NONE)
async def viewer_vote(
    db: Session, user_ids: Collection[int], ids: Collection[CommentId]
) -> list[tuple[int, CommentId, Vote]]:
    """Users' votes on comments. An overlay's shadow votes take their place."""
    rows = await db.fetch(query("votes_of_users"), user_ids=user_ids, **id_columns(ids))
    return [(row["user_id"], comment_id_in(row), Vote(row["value"])) for row in rows]


async def flush_scopes(db: Session) -> list[int | None]:
    """None stands for all threads at once. Citus locks rows in one shard at a time."""
    if not await db.is_sharded():
        return [None]
    return [row[0] for row in await db.fetch(query("threads_with_uncounted_votes"))]


async def claim_uncounted(
    db: Transaction, most: int, skipped_threads: Collection[int], scope: int | None
) -> ClaimedVotes:
    rows = await db.fetch(
        query("claim_uncounted_votes"), most=most, skipped=skipped_threads, thread_id=scope
    )
    return ClaimedVotes(
        sum(row["votes"] for row in rows), {comment_id_in(row): _tally(row) for row in rows}
    )


async def drift(db: Session, ids: Collection[CommentId]) -> dict[CommentId, VoteTally]:
    """What must be added to the counts of those comments whose counts are wrong."""
    rows = await db.fetch(query("count_drift"), full_weight=FULL_WEIGHT, **id_columns(ids))
    return {comment_id_in(row): _tally(row) for row in rows}


async def add_to_counts(db: Transaction, changes: Mapping[CommentId, VoteTally]) -> list[CommentId]:
    """Returns those of the comments that the public can find. Their threads must be locked."""
    stored = await db.fetch(query("tallies"), **id_columns(changes))
    rows = []
    for row in stored:
        tally = _tally(row).plus(changes[comment_id_in(row)])
        rows.append((*comment_id_in(row), *tally, *rank(tally, row["created_at"])))
    columns = {name: [row[index] for row in rows] for index, name in enumerate(_TALLY_COLUMNS)}
    await db.fetch(query("save_tallies"), **columns)
    return [comment_id_in(row) for row in stored if row["was_public"]]


def _tally(row: Record) -> VoteTally:
    return VoteTally(*(row[field] for field in VoteTally._fields))
