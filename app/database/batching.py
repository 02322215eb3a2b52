"""Batches: concurrent requests share a statement, and a long list takes several."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Source = TypeVar("Source")

_LARGEST_BATCH = 1_000


def in_batches(items: list[Item], size: int) -> Iterator[list[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class Batcher(Generic[Item, Outcome]):
    """Runs one batch at a time, and whatever arrives meanwhile makes the next.

    So a lone request waits for no timer, and batches grow with the load. An item never joins a
    batch that has begun, so its answer is no older than its question.
    """

    def __init__(
        self, run: Callable[[list[Item]], Awaitable[Sequence[Outcome | Exception]]]
    ) -> None:
        self._run = run
        self._waiting: list[tuple[Item, asyncio.Future[Outcome]]] = []
        self._worker: asyncio.Task[None] | None = None

    def submit(self, item: Item) -> asyncio.Future[Outcome]:
        future: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if self._worker is None:
            self._worker = asyncio.create_task(self._work())
        return future

    async def _work(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_LARGEST_BATCH], self._waiting[_LARGEST_BATCH:]
            try:
                outcomes = await self._run([item for item, _ in batch])
            except Exception as error:
                outcomes = [error] * len(batch)
            for (_, future), outcome in zip(batch, outcomes, strict=True):
                if future.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)
        self._worker = None


class Batchers(Generic[Source]):
    """One for each function, which is given a source to read from with each batch."""

    def __init__(self, source: Callable[[], Source]) -> None:
        self._source = source
        self._by_function: dict[object, Batcher[Any, Any]] = {}

    def submit(
        self,
        run: Callable[[Source, list[Item]], Awaitable[Sequence[Outcome | Exception]]],
        item: Item,
    ) -> asyncio.Future[Outcome]:
        """Passes the item to `run` in a list with those of concurrent callers."""
        if run not in self._by_function:
            self._by_function[run] = Batcher(lambda items: run(self._source(), items))
        return self._by_function[run].submit(item)
