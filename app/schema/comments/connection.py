"""Relay connections over a list of sibling comments, and their arguments."""

from typing import TYPE_CHECKING, Annotated

import strawberry

from app.domain import limits
from app.domain.comments.siblings import SiblingPage, SiblingPageRequest, Siblings
from app.domain.comments.sorts import Sort
from app.domain.errors import BadInput
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.pagination import Edge, PageInfo

if TYPE_CHECKING:
    from app.schema.comments.comment import Comment
    from app.schema.comments.thread import Thread

LazyComment = Annotated["Comment", strawberry.lazy("app.schema.comments.comment")]

_PAGE_SIZE = f"At most {limits.PAGE}. Without `first` or `last`, a page has {limits.DEFAULT_PAGE}."
SortArgument = Annotated[Sort | None, strawberry.argument(description="The order of siblings.")]
First = Annotated[int | None, strawberry.argument(description=f"From the start. {_PAGE_SIZE}")]
Last = Annotated[int | None, strawberry.argument(description=f"From the end. {_PAGE_SIZE}")]
Before = Annotated[str | None, strawberry.argument(description="A cursor to read back from.")]


@strawberry.type(description="A page of sibling comments.")
class CommentConnection:
    thread: strawberry.Private["Thread"]
    request: strawberry.Private[SiblingPageRequest]
    total_count: int = strawberry.field(description="In the whole list, placeholders included.")

    @classmethod
    def of(
        cls,
        thread: "Thread",
        siblings: Siblings,
        first: int | None,
        after: str | None,
        last: int | None,
        before: str | None,
    ) -> "CommentConnection":
        if first is not None and last is not None:
            raise BadInput("last", "cannot be combined with `first`")
        from_end = last is not None or (first is None and after is None and before is not None)
        field, size = ("last", last) if from_end else ("first", first)
        request = SiblingPageRequest(
            siblings,
            limits.DEFAULT_PAGE if size is None else limits.in_range(field, size, 0, limits.PAGE),
            siblings.parse_cursor("after", after),
            siblings.parse_cursor("before", before),
            from_end,
        )
        return cls(thread=thread, request=request, total_count=siblings.total)

    @resolver("The page's comments, with their cursors.")
    async def edges(self, info: Info) -> list[Edge[LazyComment]]:
        page = await self._page(info)
        return [
            Edge(cursor=page.cursor(index), node=node)
            for index, node in enumerate(self.thread.wrap(info, page.comments))
        ]

    @resolver("The page's comments.")
    async def nodes(self, info: Info) -> list[LazyComment]:
        return self.thread.wrap(info, (await self._page(info)).comments)

    @resolver("How to read on from this page.")
    async def page_info(self, info: Info) -> PageInfo:
        page = await self._page(info)
        _, _, after, before, from_end = self.request
        return PageInfo(
            has_next_page=before is not None if from_end else page.has_more,
            has_previous_page=page.has_more if from_end else after is not None,
            start_cursor=page.cursor(0) if page.comments else None,
            end_cursor=page.cursor(len(page.comments) - 1) if page.comments else None,
        )

    async def _page(self, info: Info) -> SiblingPage:
        [page] = await info.context.loaders.sibling_pages(self.request)
        return page
