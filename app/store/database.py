"""The connection pool, and transactions on it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

import asyncpg
from asyncpg import Record
from asyncpg.pool import PoolConnectionProxy

from app.domain.errors import Unavailable
from app.store.batching import Batcher, Item
from app.store.queries import Query

CONNECT_SECONDS = 5
_CLOSE_SECONDS = 2
_RETRY_SECONDS = 0.5
_BATCH_ROWS = 500
_OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
)
LockTimeout = asyncpg.LockNotAvailableError

T = TypeVar("T")


class Session(Protocol):
    """Runs a statement, inside a transaction or on its own."""

    async def fetch(self, query: Query, **parameters: object) -> list[Record]: ...


class Transaction:
    def __init__(self, connection: PoolConnectionProxy[Record]) -> None:
        self._connection = connection

    async def fetch(self, query: Query, **parameters: object) -> list[Record]:
        return await _fetch(self._connection, query, parameters)

    async def batches(self, query: Query, **parameters: object) -> AsyncIterator[list[Record]]:
        """For more rows than memory should hold. Other statements can run between batches."""
        arguments = [parameters[name] for name in query.parameters]
        cursor = await self._connection.cursor(query.text, *arguments)
        while rows := await cursor.fetch(_BATCH_ROWS):
            yield rows

    async def copy(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        await self._connection.copy_records_to_table(table, columns=columns, records=rows)


class Database:
    def __init__(self, pool: asyncpg.Pool[Record]) -> None:
        self._pool = pool
        self._batchers: dict[object, Batcher[Any, Any]] = {}

    def together(
        self,
        run: Callable[[Database, list[Item]], Awaitable[Sequence[T | Exception]]],
        item: Item,
    ) -> asyncio.Future[T]:
        """Passes the item to `run` in a list with those of concurrent callers."""
        if run not in self._batchers:
            self._batchers[run] = Batcher(partial(run, self))
        return self._batchers[run].submit(item)

    async def fetch(self, query: Query, **parameters: object) -> list[Record]:
        async with self._connection() as connection:
            return await _fetch(connection, query, parameters)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._connection() as connection, connection.transaction():
            yield Transaction(connection)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Transaction]:
        """All of its statements read the same moment."""
        async with (
            self._connection() as connection,
            connection.transaction(isolation="repeatable_read", readonly=True),
        ):
            yield Transaction(connection)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[PoolConnectionProxy[Record]]:
        try:
            # Not the pool's own timeout, which costs two more tasks for every statement.
            async with asyncio.timeout(CONNECT_SECONDS):
                connection = await self._pool.acquire()
            try:
                yield connection
            finally:
                await self._pool.release(connection)
        except _OUTAGES as error:
            raise Unavailable("The database is not answering. Try again shortly.") from error


@asynccontextmanager
async def open_database(
    url: str, connections: int, statement_seconds: float | None
) -> AsyncIterator[Database]:
    pool = await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=connections,
        timeout=CONNECT_SECONDS,
        command_timeout=statement_seconds,
        reset=_leave_as_is,
        server_settings={"application_name": "threadline", "jit": "off"},
    )
    try:
        yield Database(pool)
    finally:
        try:
            await asyncio.wait_for(pool.close(), _CLOSE_SECONDS)
        except TimeoutError:
            pool.terminate()


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Tries until the database is back, for work that must be neither skipped nor failed."""
    while True:
        try:
            return await attempt()
        except Unavailable:
            await asyncio.sleep(_RETRY_SECONDS)


async def _leave_as_is(connection: object) -> None:
    """No statement leaves session state behind, so asyncpg's reset would be a wasted round trip."""


async def _fetch(
    connection: PoolConnectionProxy[Record], query: Query, parameters: dict[str, object]
) -> list[Record]:
    return await connection.fetch(query.text, *[parameters[name] for name in query.parameters])
