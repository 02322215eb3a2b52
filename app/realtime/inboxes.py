"""Wakes inbox subscriptions. A site's users share one log, which each process follows once."""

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


class _SiteWatcher:
    """Reads one site's inbox log, and wakes the subscriptions of the user that each event names."""

    def __init__(self, stream: Stream) -> None:
        # One wake-up for each subscription, by user id.
        self.wakeups: dict[int, set[asyncio.Event]] = defaultdict(set)
        self.task = asyncio.create_task(self._watch(stream, stream.head))

    async def _watch(self, stream: Stream, position: LogPosition) -> None:
        while True:
            for event in await retry_until_available(partial(stream.events_after, position)):
                position = event.position
                # A Resync names no user, and the events that it replaces may be anybody's.
                for user_id in [event.about] if event.about else self.wakeups:
                    for wakeup in self.wakeups.get(user_id, ()):
                        wakeup.set()


class Inboxes:
    """This process's inbox subscriptions, with one watcher for each site that has any."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._watchers: dict[int, _SiteWatcher] = {}

    async def on_change(self, site_id: int, user_id: int, value: T) -> AsyncGenerator[T]:
        """Yields `value` at once, and again whenever the user's inbox has changed."""
        async with self._hub.follow((site_id, SiteLog.INBOXES)) as stream:
            watcher = self._watchers[site_id] = self._watchers.get(site_id) or _SiteWatcher(stream)
            watcher.wakeups[user_id].add(wakeup := asyncio.Event())
            try:
                while True:
                    wakeup.clear()
                    yield value
                    await wakeup.wait()
            finally:
                watcher.wakeups[user_id].remove(wakeup)
                if not watcher.wakeups[user_id]:
                    del watcher.wakeups[user_id]
                if not watcher.wakeups:
                    self._watchers.pop(site_id).task.cancel()
