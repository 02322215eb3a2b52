"""Reading across a site's threads: search, recent lists and the feed of events."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated

import strawberry

from app.access.rate_limits import Activity
from app.domain import limits
from app.domain.errors import BadInput
from app.domain.events import FEED_KEY, Position
from app.domain.ids import CommentId, parse_user_id
from app.domain.integrations import Scope
from app.domain.keys import normal_key
from app.domain.lists import Stretch
from app.domain.permissions import as_partner
from app.domain.text import check_text
from app.execution.contract import Feed
from app.realtime.stream import Stream
from app.schema.context import Info
from app.schema.fields import private_field, subscription
from app.schema.integrations.feed import SiteEvent, SiteEventPage
from app.schema.lists import After, Connection, Size, load_each
from app.schema.moderation.account import CommentHistoryConnection
from app.schema.thread import Thread, find_comments
from app.store import browsing
from app.store.browsing import Range
from app.store.lists import Keyed

_FOR_PARTNERS = "For keys with the scope READ, and for moderators."

SearchText = Annotated[str, strawberry.argument(description='Words, "phrases", `or` and -words.')]
Author = Annotated[strawberry.ID | None, strawberry.argument(description="Only this user's.")]
FeedCursor = Annotated[str | None, strawberry.argument(description="Without it: from now on.")]


@strawberry.type
class BrowsingQueries:
    @private_field(
        "Comments that the viewer can read, best match first, "
        f"among the newest {limits.RANKED_MATCHES:,} that have the words."
    )
    async def search(
        self,
        info: Info,
        text: SearchText,
        thread_key: Annotated[
            str | None, strawberry.argument(description="Only in this thread.")
        ] = None,
        author_id: Author = None,
        first: Size = None,
        after: After = None,
    ) -> CommentHistoryConnection:
        context, among = info.context, _range(info, author_id)
        stretch = context.stretch("search", first, after)
        if thread_key is not None:
            thread = await context.loaders.thread_by_key.load(normal_key(thread_key, "threadKey"))
            among = among._replace(thread_id=thread.id)
        async with searching(info, "text", text):
            found = await browsing.search(context.db, text, among, stretch)
        return await _readable(info, stretch, found)

    @private_field(f"{_FOR_PARTNERS} Comments that the viewer can read, newest first.")
    async def recent_comments(
        self, info: Info, author_id: Author = None, first: Size = None, after: After = None
    ) -> CommentHistoryConnection:
        as_partner(info.context.viewer, Scope.READ)
        stretch, among = info.context.stretch("recent", first, after), _range(info, author_id)
        return await _readable(
            info, stretch, await browsing.recent_comments(info.context.db, among, stretch)
        )

    @private_field(f"{_FOR_PARTNERS} Newest first, by their first write.")
    async def recent_threads(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[Thread]:
        context = info.context
        as_partner(context.viewer, Scope.READ)
        stretch = context.stretch("threads", first, after)
        found = await browsing.recent_threads(context.db, context.caller.site.id, stretch)
        return Connection.of(stretch, await load_each(partial(Thread.load_by_id, info), found))

    @private_field(
        f"{_FOR_PARTNERS} The site's feed, for polling. It shares the subscription's cursors."
    )
    async def site_events(
        self, info: Info, after: FeedCursor = None, first: Size = None
    ) -> SiteEventPage:
        context = info.context
        as_partner(context.viewer, Scope.READ)
        size = context.stretch("feed", first, None).size
        feed = Stream(context.db, await context.loaders.thread_by_key.load(FEED_KEY))
        position = feed.head if after is None else Position.parse(after)
        events = [] if position == feed.head else (await feed.events_after(position))[:size]
        end = events[-1].position if events else position
        return SiteEventPage(
            events=list(map(SiteEvent.of, events)), cursor=end.cursor, has_more=end != feed.head
        )


@strawberry.type
class BrowsingSubscriptions:
    @subscription(
        f"{_FOR_PARTNERS} Every public change in every thread, in order.", graphql_type=SiteEvent
    )
    def site_events(self, info: Info, after: FeedCursor = None) -> Feed:
        context = info.context
        as_partner(context.viewer, Scope.READ)
        position = None if after is None else Position.parse(after)
        return Feed(
            context.services.hub, (context.caller.site.id, FEED_KEY), position, SiteEvent.of
        )


@asynccontextmanager
async def searching(info: Info, field: str, text: str) -> AsyncIterator[None]:
    """Checks the text, and waits for a turn."""
    context = info.context
    check_text(field, text, limits.SEARCH_CHARACTERS)
    if text.count("-") > limits.SEARCH_HYPHENS:  # PostgreSQL's parser has a small stack.
        raise BadInput(field, f"has more than {limits.SEARCH_HYPHENS} hyphens")
    await context.services.rate_limits.spend(context.caller.spender, Activity.SEARCH)
    async with context.services.search_turns:
        yield


def _range(info: Info, author_id: str | None) -> Range:
    author = None if author_id is None else parse_user_id("authorId", author_id)
    return Range(info.context.caller.site.id, info.context.viewer, author_id=author)


async def _readable(
    info: Info, stretch: Stretch, found: Keyed[CommentId]
) -> CommentHistoryConnection:
    """One that was hidden between the two reads is a placeholder."""
    return CommentHistoryConnection.of(stretch, await find_comments(info, found))
