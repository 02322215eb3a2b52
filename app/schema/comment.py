from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Optional

import strawberry

from app.domain import identity, permissions, records
from app.domain.ids import comment_id
from app.domain.pages import Siblings
from app.domain.paths import numbers_in
from app.domain.records import State, Vote
from app.domain.sorts import Sort
from app.domain.visibility import can_read, is_author
from app.schema.basics import Node, SortArgument
from app.schema.connection import After, Before, CommentConnection, First, Last
from app.schema.context import Info
from app.schema.fields import resolver, viewer_field
from app.schema.tree import DEFAULT, CommentTree, Depth, Limit, Replies, Roots
from app.schema.user import User

if TYPE_CHECKING:
    from app.schema.thread import Thread


@strawberry.type(description="A comment, or the placeholder of one that the viewer may not read.")
class Comment(Node):
    record: strawberry.Private[records.Comment]
    thread: Annotated["Thread", strawberry.lazy("app.schema.thread")] = strawberry.field(
        description="The thread that it is in."
    )
    parent_id: strawberry.ID | None = strawberry.field(description="Null at the top level.")
    depth: int = strawberry.field(description="0 for a top-level comment, and at most 19.")
    state: State = strawberry.field(description="Whether it is readable, and if not, why.")
    listed: bool = strawberry.field(
        description="False once a placeholder has nothing readable below it: lists leave it out."
    )
    version: int = strawberry.field(
        description="Rises with every change to this comment, so that a client can drop a late, "
        "older copy."
    )
    author: User | None = strawberry.field(
        description="Null on a placeholder, and on an imported comment whose author was unknown."
    )
    body: str | None = strawberry.field(description="The Markdown as typed. Null on a placeholder.")
    body_html: str | None = strawberry.field(description="Sanitised HTML. Null on a placeholder.")
    created_at: datetime = strawberry.field(description="When it was posted.")
    edited_at: datetime | None = strawberry.field(description="When its text last changed.")
    upvotes: int = strawberry.field(description="Includes a new vote within 3 seconds.")
    downvotes: int = strawberry.field(description="Includes a new vote within 3 seconds.")
    score: int = strawberry.field(description="upvotes - downvotes")
    reply_count: int = strawberry.field(
        description="How many direct replies `replies` lists, placeholders included."
    )

    def __init__(
        self, thread: "Thread", record: records.Comment, viewer: identity.Viewer | None
    ) -> None:
        self.record = record
        self.id = strawberry.ID(comment_id(record.thread_id, record.number))
        self.thread = thread
        self.parent_id = thread.id_of(record.parent)
        self.depth = record.depth
        self.state = record.state
        self.listed = record.listed
        self.version = record.version
        self.created_at = record.created_at
        self.upvotes = record.upvotes
        self.downvotes = record.downvotes
        self.score = record.score
        self.reply_count = record.reply_count
        if can_read(viewer, record):
            self.author = User(record.author) if record.author else None
            self.body = record.body
            self.body_html = record.body_html
            self.edited_at = record.edited_at
        else:
            self.author = self.body = self.body_html = self.edited_at = None

    @resolver("The comment that it replies to.")
    async def parent(self, info: Info) -> Optional["Comment"]:
        found = await self.thread.find(info, [self.record.parent] if self.parent_id else [])
        return found[0] if found else None

    @resolver("From the top-level comment down to the parent, unlisted placeholders included.")
    async def ancestors(self, info: Info) -> list["Comment"]:
        return await self.thread.find(info, numbers_in(self.record.path)[:-1])

    @resolver("Its direct replies.")
    def replies(
        self,
        sort: SortArgument = Sort.BEST,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> CommentConnection:
        siblings = Siblings.under(self.record, sort or Sort.BEST)
        return CommentConnection.of(self.thread, siblings, first, after, last, before)

    @resolver("One screen of the branch below this comment. `first` counts direct replies.")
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
        root = Siblings.under(self.record, sort or Sort.BEST)
        return await CommentTree.load(info, self.thread, root, after, first, replies, depth, limit)

    @viewer_field(
        "NONE without a token. Null only when the lookup failed; the page is still served."
    )
    async def viewer_vote(self, info: Info) -> Vote | None:
        return await info.context.viewer_vote(self.record)

    @viewer_field("Whether the viewer wrote it.")
    def viewer_is_author(self, info: Info) -> bool:
        return is_author(info.context.viewer, self.record)

    @viewer_field("For its author only, to match an optimistic post with its event.")
    def idempotency_key(self, info: Info) -> str | None:
        return self.record.idempotency_key if is_author(info.context.viewer, self.record) else None

    @viewer_field("Whether the viewer can edit it now.")
    def viewer_can_edit(self, info: Info) -> bool:
        return self._editable_until(info) is not None

    @viewer_field("When the viewer's time to edit it ends. Null if they cannot edit it.")
    def viewer_editable_until(self, info: Info) -> datetime | None:
        return self._editable_until(info)

    @viewer_field("Whether the viewer can delete it.")
    def viewer_can_delete(self, info: Info) -> bool:
        return permissions.can_delete(info.context.viewer, self.record)

    @viewer_field("Whether the viewer can vote on it.")
    def viewer_can_vote(self, info: Info) -> bool:
        return permissions.can_vote(info.context.viewer, self.record)

    @viewer_field("Whether the viewer can reply to it.")
    def viewer_can_reply(self, info: Info) -> bool:
        return permissions.can_comment(info.context.viewer)

    def _editable_until(self, info: Info) -> datetime | None:
        window = info.context.services.settings.edit_window
        return permissions.editable_until(info.context.viewer, self.record, window)
