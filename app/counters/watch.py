"""Live counts. One task in each process reads what all of its subscribers watch, once a second."""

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

_SECONDS = 1
_BATCH = 1_000

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Watcher:
    epoch: int
    digests: Sequence[bytes]
    counts: list[Counts]
    bell: asyncio.Event = field(default_factory=asyncio.Event)


class CountWatch:
    def __init__(self, counters: Counters) -> None:
        self._counters = counters
        self._watchers: set[_Watcher] = set()
        self._poller: asyncio.Task[None] | None = None

    async def changes(self, epoch: int, digests: Sequence[bytes]) -> AsyncGenerator[list[Counts]]:
        """The counts at once, and then whenever they differ. A slow reader skips to the latest."""
        shown = await retry_until_available(partial(self._counters.read, epoch, digests))
        self._watchers.add(watcher := _Watcher(epoch, digests, shown))
        self._poller = self._poller or asyncio.create_task(self._keep_polling(), context=Context())
        try:
            while True:
                yield shown
                await asyncio.sleep(_SECONDS)
                while watcher.counts == shown:
                    watcher.bell.clear()
                    await watcher.bell.wait()
                shown = watcher.counts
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
        # Whoever joins from here on may have later counts already than this round reads.
        by_epoch = defaultdict(list)
        for watcher in self._watchers:
            by_epoch[watcher.epoch].append(watcher)
        for epoch, watchers in by_epoch.items():
            digests = list({digest for watcher in watchers for digest in watcher.digests})
            latest: dict[bytes, Counts] = {}
            for some in in_batches(digests, _BATCH):
                latest.update(zip(some, await self._counters.read(epoch, some), strict=True))
            for watcher in watchers:
                if (counts := [latest[digest] for digest in watcher.digests]) != watcher.counts:
                    watcher.counts = counts
                    watcher.bell.set()
