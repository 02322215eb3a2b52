"""Reads stretches of lists. Each statement gives its rows a first column `key`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from asyncpg import Record

from app.database.pool import Session
from app.database.statements import Query, comment_id_in, id_columns
from app.domain.ids import CommentId
from app.domain.pagination import ListKey, PageRequest

Item = TypeVar("Item")
# One more than the stretch's size, if the list goes on.
KeyedItems = list[tuple[ListKey, Item]]


async def read(
    db: Session,
    query: Query,
    page_request: PageRequest,
    to_item: Callable[[Record], Item],
    **given: object,
) -> KeyedItems[Item]:
    rows = await db.fetch(query, **page_request.bounds, **given)
    return [(tuple(row["key"]), to_item(row)) for row in rows]


async def read_for_comments(
    db: Session,
    query: Query,
    page_request: PageRequest,
    to_item: Callable[[Record], Item],
    ids: Sequence[CommentId],
) -> dict[CommentId, KeyedItems[Item]]:
    found: dict[CommentId, KeyedItems[Item]] = {id: [] for id in ids}
    for row in await db.fetch(query, **page_request.bounds, **id_columns(ids)):
        found[comment_id_in(row)].append((tuple(row["key"]), to_item(row)))
    return found
