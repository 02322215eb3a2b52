"""Decides what a process takes on. The rest is refused at once, and not queued."""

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
# So many operations may always run, however slow they are.
_FEW = 64
# An operation takes several turns of the loop, so a turn may take only a part of its time.
_TURNS = 4
# One pause, for a collection or an event to many sockets, is not overload.
_BAD_TICKS = 3
# The pace is measured over so many times the longest wait, and strain is remembered as long.
_MEMORY = 3
# Those who wait for the same page cost little more than their connections.
_READERS_PER_OPERATION = 16


class Slots:
    """Its `with` block raises Overloaded if all are taken."""

    def __init__(self, name: str, most: int) -> None:
        self._name = name
        self.most = self.allowed = most
        self.taken = 0
        self.finished = 0

    def __enter__(self) -> None:
        if self.taken >= self.allowed:
            meters.counts["shed", self._name if self.taken >= self.most else "slow"] += 1
            raise Overloaded("The server is too busy.")
        self.taken += 1

    def __exit__(self, *_: object) -> None:
        self.taken -= 1
        self.finished += 1


class Admission:
    """Operations have a fixed bound, and a lower one while the process cannot keep up.

    It cannot keep up when a crowd of operations does not clear, or when each turn of the loop is
    late, so that requests queue before they are even read. It then takes on only what it can
    finish within OVERLOAD_SECONDS at its present pace.
    """

    def __init__(self, services: Services) -> None:
        settings = services.settings
        self.operations = Slots("operations", settings.max_operations)
        self.cache_readers = Slots("page_readers", settings.max_operations * _READERS_PER_OPERATION)
        self.connections = Slots("sockets", settings.max_sockets)
        self._turns = services.write_queues
        self._wait = settings.overload_seconds
        self._calm_at = monotonic()
        self._bad_ticks = 0
        self._strained_until = 0.0
        # Times, each with how many operations had finished.
        self._progress = deque([(monotonic(), 0)])

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Admission"]:
        async with in_background(self._watch()):
            yield self

    async def _watch(self) -> None:
        while True:
            due_at = monotonic() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            now, slots = monotonic(), self.operations
            lateness = max(now - due_at, 0)
            meters.observe(("loop_lag",), lateness)
            meters.levels["operations",] = slots.taken
            # Writers who wait for a thread have a bound of their own, and take no time.
            parked = self._turns.waiting
            self._judge(now, slots.taken - parked >= _FEW or lateness > self._wait / _TURNS)
            affordable = max(_FEW, int(self._pace(now) * self._wait)) + parked
            is_strained = now < self._strained_until
            slots.allowed = min(slots.most, affordable) if is_strained else slots.most

    def _judge(self, now: float, is_behind: bool) -> None:
        if not is_behind:
            self._calm_at, self._bad_ticks = now, 0
            return
        self._bad_ticks += 1
        has_lasted = self._bad_ticks >= _BAD_TICKS and now - self._calm_at > self._wait / _TURNS
        if has_lasted or now < self._strained_until:
            self._strained_until = now + _MEMORY * self._wait

    def _pace(self, now: float) -> float:
        """Operations finished in a second, since the process was last calm or for a while."""
        progress = self._progress
        start = max(now - _MEMORY * self._wait, 0 if now < self._strained_until else self._calm_at)
        while len(progress) > 1 and progress[1][0] <= start:
            progress.popleft()
        then, finished = progress[0]
        progress.append((now, self.operations.finished))
        return (self.operations.finished - finished) / (now - then)
