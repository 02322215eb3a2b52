"""Reads from streaming replicas, as fresh as the primary's.

A replica is used only once it has replayed all that the primary had committed when the reader came.
So no promise depends on its lag, and a replica that lags or is away costs only its help.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from asyncpg import Record, SerializationError

from app.database.batching import Batcher, Batchers, Item
from app.database.pool import Database, Session
from app.database.statements import Query, query
from app.domain.errors import Unavailable
from app.single_flight import SingleFlight
from app.telemetry import meters

# Under steady writes a healthy replica is always a moment behind, so it is asked a few times.
_PAUSES = (0, 0.001, 0.004, 0.015)
_PATIENCE_SECONDS = 0.1
_REST_SECONDS = 1

T = TypeVar("T")
BatchFunction = Callable[[Session, list[Item]], Awaitable[Sequence[T | Exception]]]


class Reader(Session, Protocol):
    """What it reads is no older than its first statement."""

    def batched(self, run: BatchFunction[Item, T], item: Item) -> asyncio.Future[T]: ...


class WalPosition(NamedTuple):
    """A place in a database's write-ahead log. The epoch tells whose log it is."""

    epoch: int
    position: int


async def primary_position(db: Session) -> WalPosition:
    return WalPosition(*(await db.fetch(query("flushed_position")))[0])


async def replica_position(db: Session) -> WalPosition | None:
    """None for a server that is no replica."""
    rows = await db.fetch(query("replayed_position"))
    return WalPosition(*rows[0]) if rows else None


class Replicas:
    def __init__(self, primary: Database, replicas: Sequence[Database]) -> None:
        self._primary = primary
        self._rotation = deque(replicas)
        self._resting_until = dict.fromkeys(replicas, 0.0)
        self._catching_up = SingleFlight[Database, bool]()
        self._choices = Batcher[None, Database](self._choose_for_all)
        self._batchers = Batchers[Session](self.reader)

    def reader(self) -> Reader:
        """For one operation."""
        return _FreshReader(self, self._primary) if self._rotation else self._primary

    def batched(self, run: BatchFunction[Item, T], item: Item) -> asyncio.Future[T]:
        """As `Database.together`, with a reader for each batch."""
        return self._batchers.submit(run, item)

    def choose(self) -> asyncio.Future[Database]:
        return self._choices.submit(None)

    def give_up(self) -> None:
        """On the primary too."""
        for db in (self._primary, *self._rotation):
            db.give_up()

    def rest(self, replica: Database) -> None:
        self._resting_until[replica] = time.monotonic() + _REST_SECONDS

    async def _choose_for_all(self, askers: list[None]) -> list[Database]:
        chosen = await self._choose()
        meters.counts["reads", "primary" if chosen is self._primary else "replica"] += len(askers)
        return [chosen] * len(askers)

    async def _choose(self) -> Database:
        self._rotation.rotate()
        mark = None
        for replica in self._rotation:
            if replica in self._catching_up or time.monotonic() < self._resting_until[replica]:
                continue
            mark = mark or await primary_position(self._primary)
            # Left to finish, because cancelling a statement waits for the server too.
            asking = self._catching_up.start(replica, partial(_catches_up, replica, mark))
            await asyncio.wait([asking], timeout=_PATIENCE_SECONDS)
            if asking.done() and not asking.exception() and asking.result():
                return replica
            self.rest(replica)
        return self._primary


async def _catches_up(replica: Database, wanted: WalPosition) -> bool:
    for pause in _PAUSES:
        await asyncio.sleep(pause)
        mark = await replica_position(replica)
        if mark and mark.epoch == wanted.epoch and mark.position >= wanted.position:
            return True
    return False


class _FreshReader:
    """Stays with one replica, or moves on to the primary: either way, time only goes forward."""

    def __init__(self, replicas: Replicas, primary: Database) -> None:
        self._replicas = replicas
        self._primary = primary
        self._choice: asyncio.Future[Database] | None = None
        self._has_failed_over = False

    def batched(self, run: BatchFunction[Item, T], item: Item) -> asyncio.Future[T]:
        return self._replicas.batched(run, item)

    async def is_sharded(self) -> bool:
        return await self._primary.is_sharded()

    async def fetch(self, query: Query, **parameters: object) -> list[Record]:
        self._choice = self._choice or self._replicas.choose()
        chosen = await asyncio.shield(self._choice)
        if chosen is not self._primary and not self._has_failed_over:
            try:
                return await chosen.fetch(query, **parameters)
            # The second is a statement that a replica has cancelled, to go on replaying.
            except (Unavailable, SerializationError):
                self._has_failed_over = True
                self._replicas.rest(chosen)
        return await self._primary.fetch(query, **parameters)
