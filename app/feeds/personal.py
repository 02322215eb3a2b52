"""One user's feed. Its order is kept for a while, and each page is checked for what is hidden."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import orjson

from app.database.pool import Session
from app.database.redis import OptionalRedis, RedisAway, key_prefix
from app.domain import limits
from app.domain.ids import CommentId
from app.domain.pagination import PageRequest
from app.domain.questions import feed
from app.domain.questions.feed import FeedItem, FollowKind, FollowTarget
from app.feeds.indexes import Indexes
from app.store.comments import threads
from app.store.pagination import KeyedItems
from app.store.questions import feed_entries, follows

_KEPT_SECONDS = 300


class PersonalFeed:
    def __init__(self, db: Session, redis: OptionalRedis, epoch: int, user_id: int) -> None:
        self._db = db
        self._redis = redis
        self._epoch = epoch
        self._user_id = user_id

    async def read(self, page_request: PageRequest) -> KeyedItems[FeedItem]:
        rest = [
            each
            for each in await self._whole()
            if not page_request.after or each[0] > page_request.after
        ]
        page: KeyedItems[FeedItem] = []
        while rest and len(page) <= page_request.size:
            some, rest = rest[: page_request.size + 1], rest[page_request.size + 1 :]
            shown = await self._showable([item for _, item in some])
            page += [(key, shown[item][0]) for key, item in some if item in shown]
        return page[: page_request.size + 1]

    async def forget(self) -> None:
        sources = await follows.latest(self._db, self._user_id, limits.FEED_SOURCES)
        with suppress(RedisAway), self._redis.attempt() as redis:
            await redis.delete(self._name(sources))

    def _name(self, sources: list[FollowTarget]) -> str:
        """After its sources, so that a follow shows at once, whatever became of Redis."""
        digest = hashlib.sha256(repr(sorted(sources)).encode()).hexdigest()[:16]
        return f"{key_prefix(self._epoch)}:feed:{self._user_id}:{digest}"

    async def _whole(self) -> KeyedItems[FeedItem]:
        if not (sources := await follows.latest(self._db, self._user_id, limits.FEED_SOURCES)):
            return []
        name = self._name(sources)
        with suppress(RedisAway), self._redis.attempt() as redis:
            if kept := await redis.get(name):
                return [
                    (tuple(key), FeedItem(CommentId(*key[1:]), tuple(map(FollowKind, reasons))))
                    for key, reasons in orjson.loads(kept)
                ]
        ranked = await self._rank(sources)
        with suppress(RedisAway), self._redis.attempt() as redis:
            kept = orjson.dumps([(key, item.reasons) for key, item in ranked])
            await redis.set(name, kept, ex=_KEPT_SECONDS)
        return ranked

    async def _rank(self, sources: list[FollowTarget]) -> KeyedItems[FeedItem]:
        recent = await Indexes(self._redis, self._epoch).read(self._db, sources)
        return feed.ranked(list((await self._showable(feed.newest(recent))).values()))

    async def _showable(self, items: Sequence[FeedItem]) -> dict[FeedItem, tuple[FeedItem, float]]:
        """Each as it is after any merge, with its HOT rank."""
        homes = {
            old: id
            for old, (thread, id) in (
                await threads.resolve_merges(self._db, [item.comment for item in items])
            ).items()
            if thread.has_public_question and not thread.merged_into
        }
        ranks = await feed_entries.hot_ranks(self._db, set(homes.values()), self._user_id)
        return {
            item: (item._replace(comment=id), ranks[id])
            for item in items
            if (id := homes.get(item.comment)) and id in ranks
        }
