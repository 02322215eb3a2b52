"""Reads from streaming replicas, as fresh as the primary's.

A replica is used only once it has replayed all that the primary had committed when the reader came.
So no promise depends on its lag, and reads go to the primary if every replica lags or is down.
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
from app.database.statements import Statement, query
from app.domain.errors import Unavailable
from app.single_flight import SingleFlight
from app.telemetry import meters

# Under steady writes a healthy replica is always a moment behind, so it is asked a few times.
_POLL_DELAYS = (0, 0.001, 0.004, 0.015)
_CATCH_UP_SECONDS = 0.1
_BACKOFF_SECONDS = 1

T = TypeVar("T")
BatchFunction = Callable[[Session, list[Item]], Awaitable[Sequence[T | Exception]]]


class Reader(Session, Protocol):
    """A read-only session that sees all that was committed before its first statement."""

    def batched(self, run: BatchFunction[Item, T], item: Item) -> asyncio.Future[T]: ...


class WalPosition(NamedTuple):
    """A position in a database's write-ahead log. The epoch tells whose log it is."""

    epoch: int
    position: int


async def primary_position(db: Session) -> WalPosition:
    return WalPosition(*(await db.fetch(query("flushed_position")))[0])


async def replica_position(db: Session) -> WalPosition | None:
    """How far a replica has replayed, or None if the server is not a replica."""
    rows = await db.fetch(query("replayed_position"))
    return WalPosition(*rows[0]) if rows else None


class Replicas:
    """Sends reads to each up-to-date replica in rotation, or to the primary if there is none."""

    def __init__(self, primary: Database, replicas: Sequence[Database]) -> None:
        self._primary = primary
        self._rotation = deque(replicas)
        self._backoff_until = dict.fromkeys(replicas, 0.0)
        self._catching_up = SingleFlight[Database, bool]()
        self._choices = Batcher[None, Database](self._choose_for_all)
        self._batchers = Batchers[Session](self.reader)

    def reader(self) -> Reader:
        """A reader for one operation."""
        return _FreshReader(self, self._primary) if self._rotation else self._primary

    def batched(self, run: BatchFunction[Item, T], item: Item) -> asyncio.Future[T]:
        """Works as `Database.batched` does, with a new reader for each batch."""
        return self._batchers.submit(run, item)

    def choose(self) -> asyncio.Future[Database]:
        """Picks a replica that has caught up with the primary, or else the primary."""
        return self._choices.submit(None)

    def give_up(self) -> None:
        """Calls `Database.give_up` on the primary and on every replica."""
        for db in (self._primary, *self._rotation):
            db.give_up()

    def back_off(self, replica: Database) -> None:
        self._backoff_until[replica] = time.monotonic() + _BACKOFF_SECONDS

    async def _choose_for_all(self, callers: list[None]) -> list[Database]:
        chosen = await self._choose()
        meters.counts["reads", "primary" if chosen is self._primary else "replica"] += len(callers)
        return [chosen] * len(callers)

    async def _choose(self) -> Database:
        self._rotation.rotate()
        required = None
        for replica in self._rotation:
            if replica in self._catching_up or time.monotonic() < self._backoff_until[replica]:
                continue
            required = required or await primary_position(self._primary)
            # The poll is never cancelled, because cancelling a statement waits for the server too.
            catch_up = self._catching_up.start(replica, partial(_catches_up, replica, required))
            await asyncio.wait([catch_up], timeout=_CATCH_UP_SECONDS)
            if catch_up.done() and not catch_up.exception() and catch_up.result():
                return replica
            self.back_off(replica)
        return self._primary


async def _catches_up(replica: Database, required: WalPosition) -> bool:
    for delay in _POLL_DELAYS:
        await asyncio.sleep(delay)
        replayed = await replica_position(replica)
        if replayed and replayed.epoch == required.epoch and replayed.position >= required.position:
            return True
    return False


class _FreshReader:
    """Stays with one replica or fails over to the primary, so reads never go back in time."""

    def __init__(self, replicas: Replicas, primary: Database) -> None:
        self._replicas = replicas
        self._primary = primary
        self._choice: asyncio.Future[Database] | None = None
        self._has_failed_over = False

    def batched(self, run: BatchFunction[Item, T], item: Item) -> asyncio.Future[T]:
        return self._replicas.batched(run, item)

    async def is_sharded(self) -> bool:
        return await self._primary.is_sharded()

    async def fetch(self, query: Statement, **parameters: object) -> list[Record]:
        self._choice = self._choice or self._replicas.choose()
        chosen = await asyncio.shield(self._choice)
        if chosen is not self._primary and not self._has_failed_over:
            try:
                return await chosen.fetch(query, **parameters)
            # SerializationError means that the replica cancelled the statement to go on replaying.
            except (Unavailable, SerializationError):
                self._has_failed_over = True
                self._replicas.back_off(chosen)
        return await self._primary.fetch(query, **parameters)
