"""Queues writers by thread, so that those of one locked thread cannot take the whole pool."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from app.domain.errors import Overloaded
from app.telemetry import meters


class WriteQueues:
    def __init__(self, max_operations: int) -> None:
        self._max_length = max_operations // 4
        # A thread has a queue for its id and for each key, and an import can lock many threads.
        self._max_waiting = max_operations // 2
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._lengths: Counter[Hashable] = Counter()

    @property
    def waiting(self) -> int:
        return self._lengths.total() - len(self._lengths)

    @asynccontextmanager
    async def take(self, thread: Hashable) -> AsyncIterator[None]:
        """Waits for the thread's earlier writers. Raises Overloaded if too many are waiting."""
        length = self._lengths[thread]
        if length >= self._max_length or (length and self.waiting >= self._max_waiting):
            meters.counts["shed", "thread"] += 1
            raise Overloaded("Too many writes are waiting for this thread.")
        self._lengths[thread] += 1
        try:
            async with self._locks.setdefault(thread, asyncio.Lock()):
                yield
        finally:
            self._lengths[thread] -= 1
            if not self._lengths[thread]:
                del self._lengths[thread], self._locks[thread]
