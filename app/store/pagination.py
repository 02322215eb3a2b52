"""Reads pages of lists. A statement takes `:after` and `:limit`, and returns a column `key`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from asyncpg import Record

from app.database.pool import Session
from app.database.statements import Statement
from app.domain.ids import CommentId
from app.domain.pagination import ListKey, PageRequest
from app.store.rows import id_columns, to_comment_id

Item = TypeVar("Item")
# A page's items, each with its sort key. There is one extra item if the list goes on.
KeyedItems = list[tuple[ListKey, Item]]


async def read(
    db: Session,
    statement: Statement,
    page_request: PageRequest,
    to_item: Callable[[Record], Item],
    **params: object,
) -> KeyedItems[Item]:
    rows = await db.fetch(statement, **page_request.bounds, **params)
    return [(tuple(row["key"]), to_item(row)) for row in rows]


async def read_for_comments(
    db: Session,
    statement: Statement,
    page_request: PageRequest,
    to_item: Callable[[Record], Item],
    ids: Sequence[CommentId],
) -> dict[CommentId, KeyedItems[Item]]:
    """Reads the same page of each comment's own list, in one statement."""
    found: dict[CommentId, KeyedItems[Item]] = {id: [] for id in ids}
    for row in await db.fetch(statement, **page_request.bounds, **id_columns(ids)):
        found[to_comment_id(row)].append((tuple(row["key"]), to_item(row)))
    return found
