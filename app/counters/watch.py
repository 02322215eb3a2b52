"""Live counts. One task in each process polls the counts for all its subscribers, once a second."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial

from app.counters.reader import Counters
from app.database.batching import in_batches
from app.database.pool import retry_until_available
from app.domain.counters.records import Counts
from app.domain.errors import Unavailable

# The interval between polls, and the shortest time between two updates to one subscriber.
_SECONDS = 1
_BATCH_SIZE = 1_000

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Watcher:
    """One subscription: the digests of its thread keys, and their latest counts."""

    epoch: int
    digests: Sequence[bytes]
    counts: list[Counts]
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class CountWatch:
    def __init__(self, counters: Counters) -> None:
        self._counters = counters
        self._watchers: set[_Watcher] = set()
        self._poller: asyncio.Task[None] | None = None

    async def changes(self, epoch: int, digests: Sequence[bytes]) -> AsyncGenerator[list[Counts]]:
        """Yields the counts at once, then on each change. A slow subscriber skips to the latest."""
        sent = await retry_until_available(partial(self._counters.read, epoch, digests))
        self._watchers.add(watcher := _Watcher(epoch, digests, sent))
        self._poller = self._poller or asyncio.create_task(self._keep_polling(), context=Context())
        try:
            while True:
                yield sent
                await asyncio.sleep(_SECONDS)
                while watcher.counts == sent:
                    watcher.changed.clear()
                    await watcher.changed.wait()
                sent = watcher.counts
        finally:
            self._watchers.remove(watcher)
            if not self._watchers:
                self._poller.cancel()
                self._poller = None

    async def _keep_polling(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS)
            try:
                with suppress(Unavailable):
                    await self._poll()
            except Exception:
                log.exception("Reading the counts for subscribers failed")

    async def _poll(self) -> None:
        # Fix the set of watchers first: one that joins later may already have newer counts than
        # this poll reads.
        by_epoch = defaultdict(list)
        for watcher in self._watchers:
            by_epoch[watcher.epoch].append(watcher)
        for epoch, watchers in by_epoch.items():
            digests = list({digest for watcher in watchers for digest in watcher.digests})
            latest: dict[bytes, Counts] = {}
            for batch in in_batches(digests, _BATCH_SIZE):
                latest.update(zip(batch, await self._counters.read(epoch, batch), strict=True))
            for watcher in watchers:
                if (counts := [latest[digest] for digest in watcher.digests]) != watcher.counts:
                    watcher.counts = counts
                    watcher.changed.set()
