"""Relay's types, and connections over the lists that page forward only."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

import strawberry

from app.domain import limits
from app.domain.pagination import ListKey, PageRequest

Id = TypeVar("Id")
Item = TypeVar("Item")

Size = Annotated[
    int | None,
    strawberry.argument(
        description=f"At most {limits.PAGE}, and {limits.DEFAULT_PAGE} by default."
    ),
]
After = Annotated[str | None, strawberry.argument(description="A cursor to read on from.")]


@strawberry.type(description="An item and its place in a list.")
class Edge(Generic[Item]):
    cursor: str = strawberry.field(description="Valid in the same list with the same sort.")
    node: Item = strawberry.field(description="The item.")


@strawberry.type(description="Where a page stands in its list.")
class PageInfo:
    has_next_page: bool = strawberry.field(description="Whether the list goes on after the page.")
    has_previous_page: bool = strawberry.field(description="Whether it begins before the page.")
    start_cursor: str | None = strawberry.field(description="Of the first item on the page.")
    end_cursor: str | None = strawberry.field(description="Of the last item on the page.")


@strawberry.type(description="A page of a list.")
class Connection(Generic[Item]):
    edges: list[Edge[Item]] = strawberry.field(description="The page's items, with their cursors.")
    nodes: list[Item] = strawberry.field(description="The page's items.")
    page_info: PageInfo = strawberry.field(description="How to read on from this page.")

    @classmethod
    def of(
        cls, page_request: PageRequest, keyed: Sequence[tuple[ListKey, Item]], **extra_fields: Any
    ) -> Self:
        """Builds a page from items and their sort keys. An extra item means that more follow."""
        edges = [
            Edge(cursor=page_request.cursor(key), node=item)
            for key, item in keyed[: page_request.size]
        ]
        page_info = PageInfo(
            has_next_page=len(keyed) > page_request.size,
            has_previous_page=page_request.after is not None,
            start_cursor=edges[0].cursor if edges else None,
            end_cursor=edges[-1].cursor if edges else None,
        )
        return cls(
            edges=edges, nodes=[edge.node for edge in edges], page_info=page_info, **extra_fields
        )


async def load_each(
    load: Callable[[Id], Awaitable[Item | None]], keyed: Sequence[tuple[ListKey, Id]]
) -> list[tuple[ListKey, Item]]:
    """Loads the items concurrently, to share a dataloader's batch, and drops any not found."""
    found = await asyncio.gather(*(load(id) for _, id in keyed))
    return [(key, item) for (key, _), item in zip(keyed, found, strict=True) if item]
