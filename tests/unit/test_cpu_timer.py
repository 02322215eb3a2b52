"""A timer follows a coroutine and the tasks that it starts, and nothing else."""

import asyncio

import pytest

from app import cpu_timer
from app.cpu_timer import CpuTimer


@pytest.fixture
def work(monkeypatch):
    """A coroutine function that takes this many seconds on a made-up CPU clock."""
    spent = []
    monkeypatch.setattr(cpu_timer, "thread_time", lambda: sum(spent))

    async def spend(seconds):
        await asyncio.sleep(0)
        spent.append(seconds)
        await asyncio.sleep(0)
        return seconds

    return spend


async def test_it_counts_child_tasks_but_not_neighbours(work):
    async def parent():
        return [await work(1), *await asyncio.gather(work(2), work(4))]

    timer, neighbour = CpuTimer(), asyncio.create_task(work(8))
    assert await timer.timed(parent()) == [1, 2, 4]
    assert (timer.seconds, await neighbour) == (7, 8)
    assert asyncio.get_running_loop().get_task_factory() is None


async def test_cancellation_reaches_the_coroutine(work):
    async def cleans_up():
        try:
            await asyncio.Event().wait()
        finally:
            await work(1)

    timer = CpuTimer()
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            await timer.timed(cleans_up())
    assert timer.seconds == 1
