"""Measures the CPU time of one coroutine and of the tasks that it starts, among many others."""

import asyncio
from collections.abc import Callable, Coroutine, Generator
from time import thread_time
from typing import Any, TypeVar

T = TypeVar("T")


class CpuTimer:
    def __init__(self) -> None:
        self.seconds = 0.0

    def timed(self, coroutine: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
        return _Timed(coroutine, self)

    def _step(self, resume: Callable[..., Any], *arguments: Any) -> Any:
        # The factory is set only during this step, so that nobody else's tasks pay for it.
        loop = asyncio.get_running_loop()
        previous, start = loop.get_task_factory(), thread_time()
        loop.set_task_factory(self._create_task)
        try:
            return resume(*arguments)
        finally:
            loop.set_task_factory(previous)
            self.seconds += thread_time() - start

    def _create_task(
        self, loop: asyncio.AbstractEventLoop, coroutine: Any, /, **options: Any
    ) -> asyncio.Task[Any]:
        return asyncio.Task(self.timed(coroutine), loop=loop, **options)


class _Timed(Coroutine[Any, Any, T], Generator[Any, Any, T]):
    """Passes each step on to a coroutine, and times it."""

    def __init__(self, coroutine: Coroutine[Any, Any, T], timer: CpuTimer) -> None:
        self._coroutine, self._timer = coroutine, timer

    def send(self, value: Any, /) -> Any:
        return self._timer._step(self._coroutine.send, value)

    def throw(self, *error: Any) -> Any:
        return self._timer._step(self._coroutine.throw, *error)

    def close(self) -> None:
        self._coroutine.close()

    def __await__(self) -> Generator[Any, Any, T]:
        return self
