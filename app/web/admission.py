"""Admission control: work that a process cannot take on is refused at once, not queued."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from app.domain.errors import Overloaded
from app.services import Services
from app.tasks import in_background
from app.telemetry import meters

_TICK_SECONDS = 0.1
# This many operations may always run, however slow they are.
_MIN_OPERATIONS = 64
# An operation takes several event loop iterations, so each gets only a share of OVERLOAD_SECONDS.
_ITERATIONS_PER_OPERATION = 4
# One pause, for garbage collection or a fan-out, is not overload: it must last this many ticks.
_MIN_TICKS_BEHIND = 3
# Throughput is measured, and overload is remembered, for this many times OVERLOAD_SECONDS.
_WINDOW_FACTOR = 3
# Requests that wait for the same cached response cost little more than their connections.
_READERS_PER_OPERATION = 16


class Slots:
    """A concurrency limit. Entering the `with` block raises Overloaded if no slot is free."""

    def __init__(self, name: str, limit: int) -> None:
        self._name = name
        # `limit` is fixed. `allowed` drops below it while the process is overloaded.
        self.limit = self.allowed = limit
        self.in_use = 0
        self.finished = 0

    def __enter__(self) -> None:
        if self.in_use >= self.allowed:
            meters.counts["shed", self._name if self.in_use >= self.limit else "slow"] += 1
            raise Overloaded("The server is too busy.")
        self.in_use += 1

    def __exit__(self, *_: object) -> None:
        self.in_use -= 1
        self.finished += 1


class Admission:
    """Limits concurrent operations: to a fixed number, and to fewer while overloaded.

    The process is overloaded when a backlog of operations does not clear, or when the event loop
    keeps running late, so that requests queue before they are even read. It then admits only what
    it can finish within OVERLOAD_SECONDS at its current throughput.
    """

    def __init__(self, services: Services) -> None:
        settings = services.settings
        self.operations = Slots("operations", settings.max_operations)
        self.cache_readers = Slots("page_readers", settings.max_operations * _READERS_PER_OPERATION)
        self.connections = Slots("sockets", settings.max_sockets)
        self._write_queues = services.write_queues
        self._max_wait = settings.overload_seconds
        self._max_lag = self._max_wait / _ITERATIONS_PER_OPERATION
        self._kept_up_at = monotonic()
        self._ticks_behind = 0
        self._overloaded_until = 0.0
        # Samples of the time and of how many operations had finished by then.
        self._samples = deque([(monotonic(), 0)])

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Admission"]:
        async with in_background(self._monitor()):
            yield self

    async def _monitor(self) -> None:
        while True:
            due_at = monotonic() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            now, slots = monotonic(), self.operations
            lag = max(now - due_at, 0)
            meters.observe(("loop_lag",), lag)
            meters.gauges["operations",] = slots.in_use
            # Writes in a thread's write queue have their own limit, and use no CPU while they wait.
            queued_writes = self._write_queues.waiting
            has_backlog = slots.in_use - queued_writes >= _MIN_OPERATIONS
            self._update_overload(now, has_backlog or lag > self._max_lag)
            affordable = (
                max(_MIN_OPERATIONS, int(self._throughput(now) * self._max_wait)) + queued_writes
            )
            is_overloaded = now < self._overloaded_until
            slots.allowed = min(slots.limit, affordable) if is_overloaded else slots.limit

    def _update_overload(self, now: float, is_behind: bool) -> None:
        if not is_behind:
            self._kept_up_at, self._ticks_behind = now, 0
            return
        self._ticks_behind += 1
        has_lasted = (
            self._ticks_behind >= _MIN_TICKS_BEHIND and now - self._kept_up_at > self._max_lag
        )
        if has_lasted or now < self._overloaded_until:
            self._overloaded_until = now + _WINDOW_FACTOR * self._max_wait

    def _throughput(self, now: float) -> float:
        """Takes a sample, and returns the operations finished per second.

        It measures over the window while overloaded, and otherwise since the process last kept up.
        """
        samples = self._samples
        start = max(
            now - _WINDOW_FACTOR * self._max_wait,
            0 if now < self._overloaded_until else self._kept_up_at,
        )
        while len(samples) > 1 and samples[1][0] <= start:
            samples.popleft()
        sampled_at, finished = samples[0]
        samples.append((now, self.operations.finished))
        return (self.operations.finished - finished) / (now - sampled_at)
