"""Work that many want at once, done once."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Outcome = TypeVar("Outcome")


class SingleFlight(Generic[Key, Outcome]):
    def __init__(self) -> None:
        self._running: dict[Key, asyncio.Task[Outcome]] = {}

    def __contains__(self, key: Key) -> bool:
        return key in self._running

    def start(self, key: Key, work: Callable[[], Awaitable[Outcome]]) -> asyncio.Task[Outcome]:
        """Unless it is running already."""

        async def run() -> Outcome:
            try:
                return await work()
            finally:
                del self._running[key]

        if key not in self._running:
            task = self._running[key] = asyncio.create_task(run())
            # A failure matters only to those who wait, and there may be none.
            task.add_done_callback(lambda _: task.cancelled() or task.exception())
        return self._running[key]

    async def join(self, key: Key, work: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """The work goes on for the others if this caller is cancelled."""
        return await asyncio.shield(self.start(key, work))
