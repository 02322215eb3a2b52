"""All that is stored of a user, for their history and their export."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from app.database.pool import Session, Transaction
from app.database.statements import comment_id_in, query
from app.domain.accounts.identity import GUEST, User
from app.domain.accounts.standing import Standing
from app.domain.comments.records import Vote
from app.domain.ids import CommentId
from app.domain.pagination import PageRequest
from app.store import pagination
from app.store.accounts import standings


class Account(NamedTuple):
    user: User
    provider: str
    # None once erased.
    subject: str | None
    email: str | None
    created_at: datetime
    standing: Standing | None


class CastVote(NamedTuple):
    comment: CommentId
    vote: Vote
    voted_at: datetime


async def by_id(db: Session, site_id: int, ids: Collection[int]) -> dict[int, Account]:
    rows = await db.fetch(query("accounts_by_id"), site_id=site_id, ids=ids)
    found = await standings.by_user(db, ids)
    return {
        id: Account(
            User(id, name, avatar_url, provider == GUEST),
            provider,
            subject,
            email,
            created_at,
            found.get(id),
        )
        for id, name, avatar_url, provider, subject, email, created_at in rows
    }


async def comments(
    db: Session, user_id: int, page_request: PageRequest
) -> pagination.KeyedItems[CommentId]:
    return await pagination.read(
        db, query("comments_of_user"), page_request, comment_id_in, user_id=user_id
    )


async def some_comments(db: Session, user_id: int, most: int) -> dict[int, list[int]]:
    """Their numbers, by thread id."""
    rows = await db.fetch(query("some_comments_of_user"), user_id=user_id, most=most)
    return {row["thread_id"]: row["numbers"] for row in rows}


async def votes(
    db: Session, user_id: int, page_request: PageRequest
) -> pagination.KeyedItems[CastVote]:
    return await pagination.read(
        db,
        query("votes_cast_by_user"),
        page_request,
        lambda row: CastVote(comment_id_in(row), Vote(row["value"]), row["voted_at"]),
        user_id=user_id,
    )


async def link(db: Transaction, imported_id: int, user_id: int) -> bool:
    return bool(await db.fetch(query("link_author"), imported_id=imported_id, user_id=user_id))


async def reassign_comments(
    db: Transaction, thread_id: int, numbers: list[int], imported_id: int, user_id: int
) -> list[str]:
    """Returns the states of the comments."""
    authors = {"imported_id": imported_id, "user_id": user_id}
    rows = await db.fetch(
        query("reassign_comments"), thread_id=thread_id, numbers=numbers, **authors
    )
    return [row["state"] for row in rows]
