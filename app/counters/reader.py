"""Reads counts by key: from Redis where it has them, and the rest from PostgreSQL."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice

from cachetools import LRUCache, TTLCache

from app.counters import buckets
from app.database.pool import Database
from app.database.redis import OptionalRedis, RedisAway
from app.domain.comments.records import Thread
from app.domain.counters.records import Counts, CountsSnapshot
from app.domain.errors import Unavailable
from app.store.counters import thread_counts

_KNOWN_KEYS = 100_000
# Nothing announces a key's first thread, so its absence is believed only for a moment.
_ABSENCE_SECONDS = 3
# Any beyond these heal when their buckets expire.
_MAX_BEHIND = 100_000
_BATCH = 1_000


class Counters:
    def __init__(self, db: Database, redis: OptionalRedis, bucket_seconds: float) -> None:
        self._db = db
        self._redis = redis
        self._bucket_seconds = bucket_seconds
        # A key leaves its thread only in a merge, and then the thread's record says so.
        # With the epoch, because a restored database gives its ids out again.
        self._ids: LRUCache[tuple[int, bytes], int] = LRUCache(_KNOWN_KEYS)
        self._absent: TTLCache[bytes, bool] = TTLCache(_KNOWN_KEYS, _ABSENCE_SECONDS)
        # Threads of which this process knows more than Redis may.
        self._behind: set[int] = set()
        self._catching_up: set[int] = set()

    async def read(self, epoch: int, digests: Sequence[bytes]) -> list[Counts]:
        """For each key's digest. A key without a thread has zeros."""
        found = await self.find(epoch, digests)
        return [found[digest][1] if digest in found else Counts() for digest in digests]

    async def find(self, epoch: int, digests: Collection[bytes]) -> dict[bytes, tuple[int, Counts]]:
        """The thread's id and counts, for each key that has a thread."""
        ids = {digest: id for digest in digests if (id := self._ids.get((epoch, digest)))}
        hot: dict[int, Counts] = {}
        if wanted := list(set(ids.values()) - self._behind - self._catching_up):
            with suppress(RedisAway), self._redis.attempt() as redis:
                hot = await buckets.read(redis, epoch, wanted)
        found = {digest: (id, hot[id]) for digest, id in ids.items() if id in hot}
        if cold := {
            digest
            for digest in digests
            if digest not in found and (digest in ids or digest not in self._absent)
        }:
            found |= await self._load(epoch, cold)
        return found

    def learn(self, digest: bytes, thread: Thread) -> None:
        """From a caller who has just read the key's thread."""
        if thread.id:
            self._ids[thread.epoch, digest] = thread.id

    async def refresh(self, thread_ids: Collection[int]) -> None:
        """Call it after committing a change to these threads' counts. An outage only delays it."""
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
        self._fall_behind(thread_ids)

    def is_behind(self, thread_ids: Collection[int]) -> bool:
        """Whether Redis may lack a change of which only this process knows."""
        is_full = len(self._behind) >= _MAX_BEHIND
        return is_full or any(id in self._behind or id in self._catching_up for id in thread_ids)

    async def catch_up(self) -> None:
        """Tells Redis what it missed while it was away."""
        while ids := set(islice(self._behind, _BATCH)):
            self._behind -= ids
            self._catching_up = ids
            await self.refresh(ids)
            self._catching_up = set()
            if not self._behind.isdisjoint(ids):
                return

    async def _load(self, epoch: int, digests: set[bytes]) -> dict[bytes, tuple[int, Counts]]:
        leases = await self._lease(epoch)
        readings = await thread_counts.by_digest(self._db, digests)
        for digest in digests:
            if reading := readings.get(digest):
                self._ids[epoch, digest] = reading.thread_id
            else:
                self._absent[digest] = True
        # Before they are shown, so that no later read finds older ones.
        await self._store(epoch, leases, readings.values())
        return {digest: (each.thread_id, each.counts) for digest, each in readings.items()}

    async def _lease(self, epoch: int) -> list[bytes] | None:
        with suppress(RedisAway), self._redis.attempt() as redis:
            return await buckets.lease(redis, epoch)
        return None

    async def _store(
        self, epoch: int, leases: list[bytes] | None, readings: Collection[CountsSnapshot]
    ) -> None:
        if leases:
            with suppress(RedisAway), self._redis.attempt() as redis:
                await buckets.store(redis, epoch, leases, readings, self._bucket_seconds)
                return
        self._fall_behind([reading.thread_id for reading in readings])

    def _fall_behind(self, thread_ids: Collection[int]) -> None:
        if len(self._behind) < _MAX_BEHIND:
            self._behind.update(thread_ids)
