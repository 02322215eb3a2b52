"""Wakes the readers of inboxes. A site's users share one log, which each process follows once."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from functools import partial
from typing import TypeVar

from app.database.pool import retry_until_available
from app.domain.events import LogPosition, SiteLog
from app.realtime.hub import Hub
from app.realtime.stream import Stream

T = TypeVar("T")


class _Ringer:
    def __init__(self, stream: Stream) -> None:
        self.bells: dict[int, set[asyncio.Event]] = defaultdict(set)
        self.task = asyncio.create_task(self._ring(stream, stream.head))

    async def _ring(self, stream: Stream, position: LogPosition) -> None:
        while True:
            for event in await retry_until_available(partial(stream.events_after, position)):
                position = event.position
                # A gap is about nobody, and may have been about anybody.
                for user_id in [event.about] if event.about else self.bells:
                    for bell in self.bells.get(user_id, ()):
                        bell.set()


class Inboxes:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._ringers: dict[int, _Ringer] = {}

    async def on_change(self, site_id: int, user_id: int, value: T) -> AsyncGenerator[T]:
        """Yields the value at once, and again whenever the inbox has changed."""
        async with self._hub.follow((site_id, SiteLog.INBOXES)) as stream:
            ringer = self._ringers[site_id] = self._ringers.get(site_id) or _Ringer(stream)
            ringer.bells[user_id].add(bell := asyncio.Event())
            try:
                while True:
                    bell.clear()
                    yield value
                    await bell.wait()
            finally:
                ringer.bells[user_id].remove(bell)
                if not ringer.bells[user_id]:
                    del ringer.bells[user_id]
                if not ringer.bells:
                    self._ringers.pop(site_id).task.cancel()
