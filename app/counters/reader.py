"""Reads counts by thread key: from Redis where it has them, and the rest from PostgreSQL."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice

from cachetools import LRUCache, TTLCache

from app.counters import buckets
from app.database.pool import Database
from app.database.redis import OptionalRedis, RedisUnavailable
from app.domain.comments.records import Thread
from app.domain.counters.records import Counts, CountsSnapshot
from app.domain.errors import Unavailable
from app.store.counters import thread_counts

_MAX_CACHED_KEYS = 100_000
# Nothing announces that a key has got a thread, so its absence is cached only briefly.
_ABSENCE_SECONDS = 3
# Stale threads beyond this many are not tracked. They heal when their buckets expire.
_MAX_BEHIND = 100_000
_BATCH_SIZE = 1_000


class Counters:
    """Reads threads' counts through the Redis cache, and keeps that cache up to date."""

    def __init__(self, db: Database, redis: OptionalRedis, bucket_seconds: float) -> None:
        self._db = db
        self._redis = redis
        self._bucket_seconds = bucket_seconds
        # Thread ids by epoch and key digest. A key changes thread only in a merge, which the old
        # thread's record shows. The epoch is there because a restored database reuses ids.
        self._thread_ids: LRUCache[tuple[int, bytes], int] = LRUCache(_MAX_CACHED_KEYS)
        self._absent: TTLCache[bytes, bool] = TTLCache(_MAX_CACHED_KEYS, _ABSENCE_SECONDS)
        # Threads whose counts in Redis may be stale, because this process failed to store them.
        self._behind: set[int] = set()
        self._catching_up: set[int] = set()

    async def read(self, epoch: int, digests: Sequence[bytes]) -> list[Counts]:
        """Returns the counts for each key digest, in order. A key without a thread has zeros."""
        found = await self.find(epoch, digests)
        return [found[digest][1] if digest in found else Counts() for digest in digests]

    async def find(self, epoch: int, digests: Collection[bytes]) -> dict[bytes, tuple[int, Counts]]:
        """Returns the thread's id and counts, for each key digest that has a thread."""
        ids = {digest: id for digest in digests if (id := self._thread_ids.get((epoch, digest)))}
        cached: dict[int, Counts] = {}
        if wanted := list(set(ids.values()) - self._behind - self._catching_up):
            with suppress(RedisUnavailable), self._redis.attempt() as redis:
                cached = await buckets.read(redis, epoch, wanted)
        found = {digest: (id, cached[id]) for digest, id in ids.items() if id in cached}
        if misses := {
            digest
            for digest in digests
            if digest not in found and (digest in ids or digest not in self._absent)
        }:
            found |= await self._load(epoch, misses)
        return found

    def cache_thread_id(self, digest: bytes, thread: Thread) -> None:
        """Caches the id of a key's thread, which the caller has just read."""
        if thread.id:
            self._thread_ids[thread.epoch, digest] = thread.id

    async def refresh(self, thread_ids: Collection[int]) -> None:
        """Copies these threads' counts to Redis. Call it after a commit; an outage delays it."""
        if not thread_ids:
            return
        try:
            epoch = await thread_counts.epoch(self._db)
            if leases := await self._lease(epoch):
                await self._store(
                    epoch, leases, await thread_counts.by_thread(self._db, thread_ids)
                )
                return
        except Unavailable:
            pass
        self._mark_behind(thread_ids)

    def is_behind(self, thread_ids: Collection[int]) -> bool:
        """Whether Redis may lack a change of which only this process knows."""
        is_full = len(self._behind) >= _MAX_BEHIND
        return is_full or any(id in self._behind or id in self._catching_up for id in thread_ids)

    async def catch_up(self) -> None:
        """Refreshes the threads whose counts could not be stored while Redis was down."""
        while ids := set(islice(self._behind, _BATCH_SIZE)):
            self._behind -= ids
            self._catching_up = ids
            await self.refresh(ids)
            self._catching_up = set()
            if not self._behind.isdisjoint(ids):
                return

    async def _load(self, epoch: int, digests: set[bytes]) -> dict[bytes, tuple[int, Counts]]:
        leases = await self._lease(epoch)
        snapshots = await thread_counts.by_digest(self._db, digests)
        for digest in digests:
            if snapshot := snapshots.get(digest):
                self._thread_ids[epoch, digest] = snapshot.thread_id
            else:
                self._absent[digest] = True
        # Store the counts before returning them, so that no later read finds older ones.
        await self._store(epoch, leases, snapshots.values())
        return {
            digest: (snapshot.thread_id, snapshot.counts) for digest, snapshot in snapshots.items()
        }

    async def _lease(self, epoch: int) -> list[bytes] | None:
        with suppress(RedisUnavailable), self._redis.attempt() as redis:
            return await buckets.lease(redis, epoch)
        return None

    async def _store(
        self, epoch: int, leases: list[bytes] | None, snapshots: Collection[CountsSnapshot]
    ) -> None:
        if leases:
            with suppress(RedisUnavailable), self._redis.attempt() as redis:
                await buckets.store(redis, epoch, leases, snapshots, self._bucket_seconds)
                return
        self._mark_behind([snapshot.thread_id for snapshot in snapshots])

    def _mark_behind(self, thread_ids: Collection[int]) -> None:
        if len(self._behind) < _MAX_BEHIND:
            self._behind.update(thread_ids)
