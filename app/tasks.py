"""Tasks that are sure to end when they are cancelled.

In Python 3.11, `asyncio.wait_for` swallows a cancellation that comes as its work finishes, and
redis-py sends every command through it.
"""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

_CLEAN_UP_SECONDS = 1


@asynccontextmanager
async def in_background(*coroutines: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Runs each coroutine as a task, and stops them all when the block ends."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        yield
    finally:
        await stop(*tasks)


async def stop(*tasks: asyncio.Task[Any]) -> None:
    """Cancels the tasks, repeatedly if need be, and waits until they have ended."""
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=_CLEAN_UP_SECONDS)


@contextmanager
def reraising_cancellation() -> Iterator[None]:
    """Raises CancelledError if the block swallowed a cancellation of the current task."""
    task = asyncio.current_task()
    assert task
    cancellations_before = task.cancelling()
    try:
        yield
    finally:
        if task.cancelling() > cancellations_before:
            raise asyncio.CancelledError
