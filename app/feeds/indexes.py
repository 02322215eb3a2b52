"""The latest questions and answers of each topic, question and user, as sorted sets in Redis.

An index holds only ids. An index that Redis lacks is rebuilt from PostgreSQL.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from app.database.pool import Session
from app.database.redis import OptionalRedis, RedisUnavailable, key_prefix
from app.domain.ids import CommentId
from app.domain.questions.feed import FeedCandidate, FollowTarget
from app.store.questions import feed_entries

_MAX_ENTRIES = 100
# The total is shared among a user's sources, but each source gets at least the minimum.
_TOTAL_READ, _MIN_READ_PER_SOURCE = 2_000, 10
# An index expires after this long, so it regains whatever it missed while Redis was down.
_LIFETIME_SECONDS = 3_600
# This member marks an index as complete. Entries can also be added to an incomplete index, so a
# rebuild loses none that arrive meanwhile.
_COMPLETE = b"whole"


class Indexes:
    """Reads and updates the activity indexes of follow targets."""

    def __init__(self, redis: OptionalRedis, epoch: int) -> None:
        self._redis = redis
        self._prefix = f"{key_prefix(epoch)}:activity"

    async def read(
        self, db: Session, sources: Collection[FollowTarget]
    ) -> dict[FollowTarget, list[FeedCandidate]]:
        limit = min(max(_TOTAL_READ // len(sources), _MIN_READ_PER_SOURCE), _MAX_ENTRIES)
        found = await self._read_cached(sources, limit)
        if missing := [source for source in sources if source not in found]:
            rebuilt = await feed_entries.recent(db, missing, _MAX_ENTRIES)
            await self.add(rebuilt, are_complete=True)
            found |= {source: candidates[:limit] for source, candidates in rebuilt.items()}
        return found

    async def add(
        self, recent: Mapping[FollowTarget, Sequence[FeedCandidate]], are_complete: bool = False
    ) -> None:
        marker = {_COMPLETE: -math.inf} if are_complete else {}
        with suppress(RedisUnavailable), self._redis.attempt() as redis:
            async with redis.pipeline(transaction=False) as pipeline:
                for source, candidates in recent.items():
                    key = self._key(source)
                    members = {b"%d:%d" % comment: seniority for seniority, comment in candidates}
                    pipeline.zadd(key, members | marker)
                    pipeline.zremrangebyrank(key, _MAX_ENTRIES + 1, -1)
                    pipeline.expire(key, _LIFETIME_SECONDS, nx=not are_complete)
                await pipeline.execute()

    async def forget(self, sources: Collection[FollowTarget]) -> None:
        with suppress(RedisUnavailable), self._redis.attempt() as redis:
            async with redis.pipeline(transaction=False) as pipeline:
                for source in sources:
                    pipeline.delete(self._key(source))
                await pipeline.execute()

    async def _read_cached(
        self, sources: Collection[FollowTarget], limit: int
    ) -> dict[FollowTarget, list[FeedCandidate]]:
        """Returns the indexes that are complete in Redis, or none if Redis is down."""
        with suppress(RedisUnavailable), self._redis.attempt() as redis:
            async with redis.pipeline(transaction=False) as pipeline:
                for source in sources:
                    pipeline.zrange(self._key(source), 0, limit, withscores=True)
                indexes = await pipeline.execute()
            return {
                source: [
                    FeedCandidate(int(seniority), CommentId(*map(int, member.split(b":"))))
                    for member, seniority in members[1:]
                ]
                for source, members in zip(sources, indexes, strict=True)
                if members and members[0][0] == _COMPLETE
            }
        return {}

    def _key(self, source: FollowTarget) -> str:
        return f"{self._prefix}:{source.kind}:{source.id}"
