import asyncio
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from asyncpg import Record

from app.database.pool import Database, Session, Transaction
from app.database.statements import id_columns, query, variant
from app.domain.accounts.identity import User
from app.domain.comments.listing import ListingNode
from app.domain.comments.paths import TOP, TreePosition
from app.domain.comments.ranks import Ranks, VoteTally, rank
from app.domain.comments.records import Comment, Revision, State, Thread
from app.domain.comments.visibility import is_public
from app.domain.ids import CommentId
from app.domain.pagination import PageRequest
from app.store import pagination
from app.store.comments import threads

_PLAIN_COLUMNS = slice(2, len(Comment._fields))
_STATES = {state.value: state for state in State}


class Draft(NamedTuple):
    """What the writer of a new comment supplies."""

    state: State
    author_id: int | None
    body: str | None
    body_html: str | None
    created_at: datetime
    edited_at: datetime | None = None
    idempotency_key: str | None = None
    source_id: str | None = None
    base_upvotes: int = 0
    base_downvotes: int = 0
    shadowed: bool = False


class NewComment(NamedTuple):
    draft: Draft
    place: TreePosition
    branch: ListingNode


NEW_COLUMNS = (
    *("site_id", "thread_id", "number", "was_public", "listed", "reply_count"),
    *(Draft._fields + TreePosition._fields + VoteTally._fields + Ranks._fields),
)
_ADD = variant(
    "add_comment",
    columns=", ".join(NEW_COLUMNS),
    values=", ".join(f":{column}" for column in NEW_COLUMNS),
)


def to_comment(row: Record) -> Comment:
    """Runs for every row of every page, so it takes the shortest way to a named tuple."""
    author = row[1] and tuple.__new__(User, row[1])
    return tuple.__new__(Comment, (_STATES[row[0]], author) + row[_PLAIN_COLUMNS])


async def by_id(db: Session, ids: Collection[CommentId]) -> dict[CommentId, Comment]:
    rows = await db.fetch(query("comments_by_id"), **id_columns(ids))
    return {comment.id: comment for comment in map(to_comment, rows)}


async def with_threads(
    db: Database, ids: Collection[CommentId]
) -> dict[CommentId, tuple[Thread, Comment]]:
    """By the ids asked for, which may be from before a merge."""
    homes, found = await asyncio.gather(threads.resolve_merges(db, ids), by_id(db, ids))
    # What is missing does not exist, or a merge has moved it, perhaps between two statements.
    sought: set[CommentId] = set()
    while (wanted := {id for _, id in homes.values()}) != sought and not wanted <= found.keys():
        found, sought = await by_id(db, wanted), wanted
        if len(found) < len(wanted):
            homes = await threads.resolve_merges(db, ids)
    return {old: (thread, found[id]) for old, (thread, id) in homes.items() if id in found}


async def listing_nodes(
    db: Transaction, thread_id: int, numbers: Collection[int]
) -> list[ListingNode]:
    if not numbers:
        return []
    rows = await db.fetch(query("listing_nodes"), thread_id=thread_id, numbers=numbers)
    return [
        ListingNode(number, parent, path, is_public(_STATES[state], shadowed), listed, reply_count)
        for number, parent, path, state, shadowed, listed, reply_count in rows
    ]


async def add(db: Transaction, thread: Thread, comment: NewComment) -> None:
    row = dict(zip(NEW_COLUMNS, new_row(thread, comment), strict=True))
    await db.fetch(_ADD, **row | ({"parent": None} if comment.branch.number == TOP else {}))


def new_row(thread: Thread, comment: NewComment) -> tuple[object, ...]:
    draft, place, branch = comment
    tally = VoteTally.of_full_votes(draft.base_upvotes, draft.base_downvotes)
    # What an import finds deleted or removed was public where it came from.
    was_public = branch.listed or (bool(draft.source_id) and draft.state is not State.PENDING)
    return (
        *(thread.site_id, thread.id, branch.number, was_public, branch.listed, branch.reply_count),
        *(*draft, *place, *tally, *rank(tally, draft.created_at)),
    )


async def save_listing(db: Transaction, thread_id: int, changed: Iterable[ListingNode]) -> None:
    if changed := list(changed):
        await db.fetch(
            query("save_listing"),
            thread_id=thread_id,
            numbers=[branch.number for branch in changed],
            listed=[branch.listed for branch in changed],
            reply_counts=[branch.reply_count for branch in changed],
        )


async def revise(db: Transaction, id: CommentId, body: str, body_html: str, at: datetime) -> None:
    await db.fetch(
        query("revise_comment"), **id._asdict(), body=body, body_html=body_html, edited_at=at
    )


async def revisions(
    db: Session, ids: Sequence[CommentId], page_request: PageRequest
) -> dict[CommentId, pagination.KeyedItems[Revision]]:
    return await pagination.read_for_comments(
        db, query("revisions_of_comments"), page_request, lambda row: Revision(*row[3:]), ids
    )


async def set_state(db: Transaction, id: CommentId, state: State, shadowed: bool) -> None:
    await db.fetch(query("set_comment_state"), **id._asdict(), state=state, shadowed=shadowed)


async def set_marks(db: Transaction, id: CommentId, *, pinned: bool, locked: bool) -> None:
    await db.fetch(query("set_comment_marks"), **id._asdict(), pinned=pinned, locked=locked)


async def erase(db: Transaction, thread_id: int, numbers: Collection[int]) -> None:
    await db.fetch(query("erase_comments"), thread_id=thread_id, numbers=numbers)
