"""The latest questions and answers of each topic, question and user, as sorted sets in Redis.

They hold ids only. One that Redis lacks is read from PostgreSQL, and stored again.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from app.database.pool import Session
from app.database.redis import OptionalRedis, RedisAway, key_prefix
from app.domain.ids import CommentId
from app.domain.questions.feed import FeedCandidate, FollowTarget
from app.store.questions import feed_entries

_DEPTH = 100
# A user who follows much gets less of each, but never less than this.
_READ_IN_ALL, _LEAST_READ = 2_000, 10
# Whatever an index missed while Redis was away, it has after this long.
_LIFETIME_SECONDS = 3_600
# Marks an index as whole. Activity can be added to one that is not, so a rebuild loses none.
_WHOLE = b"whole"


class Indexes:
    def __init__(self, redis: OptionalRedis, epoch: int) -> None:
        self._redis = redis
        self._prefix = f"{key_prefix(epoch)}:activity"

    async def read(
        self, db: Session, sources: Collection[FollowTarget]
    ) -> dict[FollowTarget, list[FeedCandidate]]:
        most = min(max(_READ_IN_ALL // len(sources), _LEAST_READ), _DEPTH)
        found = await self._kept(sources, most)
        if missing := [source for source in sources if source not in found]:
            rebuilt = await feed_entries.recent(db, missing, _DEPTH)
            await self.add(rebuilt, are_whole=True)
            found |= {source: activities[:most] for source, activities in rebuilt.items()}
        return found

    async def add(
        self, recent: Mapping[FollowTarget, Sequence[FeedCandidate]], are_whole: bool = False
    ) -> None:
        mark = {_WHOLE: -math.inf} if are_whole else {}
        with suppress(RedisAway), self._redis.attempt() as redis:
            async with redis.pipeline(transaction=False) as pipeline:
                for source, activities in recent.items():
                    key = self._key(source)
                    members = {b"%d:%d" % comment: seniority for seniority, comment in activities}
                    pipeline.zadd(key, members | mark)
                    pipeline.zremrangebyrank(key, _DEPTH + 1, -1)
                    pipeline.expire(key, _LIFETIME_SECONDS, nx=not are_whole)
                await pipeline.execute()

    async def forget(self, sources: Collection[FollowTarget]) -> None:
        with suppress(RedisAway), self._redis.attempt() as redis:
            async with redis.pipeline(transaction=False) as pipeline:
                for source in sources:
                    pipeline.delete(self._key(source))
                await pipeline.execute()

    async def _kept(
        self, sources: Collection[FollowTarget], most: int
    ) -> dict[FollowTarget, list[FeedCandidate]]:
        with suppress(RedisAway), self._redis.attempt() as redis:
            async with redis.pipeline(transaction=False) as pipeline:
                for source in sources:
                    pipeline.zrange(self._key(source), 0, most, withscores=True)
                indexes = await pipeline.execute()
            return {
                source: [
                    FeedCandidate(int(seniority), CommentId(*map(int, member.split(b":"))))
                    for member, seniority in members[1:]
                ]
                for source, members in zip(sources, indexes, strict=True)
                if members and members[0][0] == _WHOLE
            }
        return {}

    def _key(self, source: FollowTarget) -> str:
        return f"{self._prefix}:{source.kind}:{source.id}"
