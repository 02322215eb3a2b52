"""Single flight: concurrent callers with the same key share one run of the work."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


class SingleFlight(Generic[Key, Result]):
    def __init__(self) -> None:
        self._running: dict[Key, asyncio.Task[Result]] = {}

    def __contains__(self, key: Key) -> bool:
        return key in self._running

    def start(self, key: Key, work: Callable[[], Awaitable[Result]]) -> asyncio.Task[Result]:
        """Returns the key's running task, and starts `work` as that task if there is none."""

        async def run() -> Result:
            try:
                return await work()
            finally:
                del self._running[key]

        if key not in self._running:
            task = self._running[key] = asyncio.create_task(run())
            # Retrieve any exception, so that asyncio does not log it when nobody is waiting.
            task.add_done_callback(lambda _: task.cancelled() or task.exception())
        return self._running[key]

    async def join(self, key: Key, work: Callable[[], Awaitable[Result]]) -> Result:
        """Waits for the key's result. The work goes on even if this caller is cancelled."""
        return await asyncio.shield(self.start(key, work))
