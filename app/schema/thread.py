from collections.abc import Iterable

import strawberry

from app.domain import permissions, records
from app.domain.ids import CommentId, comment_id, thread_id
from app.domain.pages import Siblings
from app.domain.paths import TOP
from app.domain.sorts import Sort
from app.schema.basics import Node, SortArgument
from app.schema.comment import Comment
from app.schema.connection import After, Before, CommentConnection, First, Last
from app.schema.context import Info
from app.schema.fields import resolver, viewer_field
from app.schema.tree import DEFAULT, CommentTree, Depth, Limit, Replies, Roots


@strawberry.type(description="The discussion of one article.")
class Thread(Node):
    record: strawberry.Private[records.Thread]
    id: strawberry.ID = strawberry.field(
        description="The same before and after the first comment; `node` resolves it even while "
        "the thread is empty."
    )
    key: str = strawberry.field(description="The key in its normal form.")
    title: str | None = strawberry.field(description="Set by `updateThread` or by an import.")
    url: str | None = strawberry.field(
        description="Where the article is, for links in notifications and feeds. Set like `title`."
    )
    comment_count: int = strawberry.field(
        description="Comments that the viewer sees as published. Placeholders are not counted."
    )
    event_cursor: str = strawberry.field(
        description="Subscribe after the first page's cursor to miss nothing that the page lacks."
    )

    @classmethod
    def of(cls, record: records.Thread) -> "Thread":
        return cls(
            record=record,
            id=strawberry.ID(thread_id(record.site_id, record.first_key)),
            key=record.key,
            title=record.title,
            url=record.url,
            comment_count=record.comment_count,
            event_cursor=record.head.cursor,
        )

    @classmethod
    async def load(cls, info: Info, normal_key: str) -> "Thread":
        return cls.of(await info.context.loaders.thread_by_key.load(normal_key))

    @resolver("Top-level comments.")
    def comments(
        self,
        sort: SortArgument = Sort.BEST,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> CommentConnection:
        return CommentConnection.of(self, self.top_level(sort), first, after, last, before)

    @resolver(
        "One screen of the discussion: at most `first` top-level comments, `replies` "
        "under each parent, `depth` levels and `limit` comments in all."
    )
    async def tree(
        self,
        info: Info,
        sort: SortArgument = Sort.BEST,
        first: Roots = DEFAULT.first,
        replies: Replies = DEFAULT.replies,
        depth: Depth = DEFAULT.depth,
        limit: Limit = DEFAULT.limit,
        after: After = None,
    ) -> CommentTree:
        root = self.top_level(sort)
        return await CommentTree.load(info, self, root, after, first, replies, depth, limit)

    @viewer_field("Whether the viewer can post here.")
    def viewer_can_comment(self, info: Info) -> bool:
        return permissions.can_comment(info.context.viewer)

    def top_level(self, sort: Sort | None) -> Siblings:
        return Siblings(self.record.id, TOP, sort or Sort.BEST, self.record.top_level_count)

    def id_of(self, number: int) -> strawberry.ID | None:
        return None if number == TOP else strawberry.ID(comment_id(self.record.id, number))

    def show(self, info: Info, comments: Iterable[records.Comment]) -> list[Comment]:
        viewer = info.context.viewer
        return [Comment(self, comment, viewer) for comment in comments]

    async def find(self, info: Info, numbers: Iterable[int]) -> list[Comment]:
        """Those of this thread's comments that the viewer can find."""
        ids = [CommentId(self.record.id, number) for number in numbers]
        return self.show(info, await info.context.loaders.comments(ids))


async def find_comment(info: Info, id: CommentId) -> Comment | None:
    record = await info.context.loaders.thread_by_id.load(id.thread_id)
    found = await Thread.of(record).find(info, [id.number]) if record else []
    return found[0] if found else None
