"""The connection pool, and transactions on it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, Protocol, TypeVar

import asyncpg
from asyncpg import Record
from asyncpg.pool import PoolConnectionProxy

from app.database.batching import Batchers, Item
from app.database.statements import Query, query, variant
from app.database.watchdog import Watchdog
from app.domain.errors import Unavailable
from app.tasks import stop

CONNECT_SECONDS = 5
_CLOSE_SECONDS = 2
_RETRY_SECONDS = 0.5
# Then PostgreSQL ends a transaction whose process has stopped, and frees its locks.
_IDLE_TRANSACTION = "10s"
_LIMIT_IDLING = variant("limit_idling", limit=_IDLE_TRANSACTION)
_PROBE_SECONDS = 2
_AWAY = "The database is not answering. Try again shortly."
_BATCH_ROWS = 500
_KEPT_STATEMENTS = 300
_OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    # From a connection that has had the server's farewell, and is yet to see it hang up.
    asyncpg.InternalClientError,
    # After a failover, from the server that was the primary.
    asyncpg.ReadOnlySQLTransactionError,
)
LockTimeout = asyncpg.LockNotAvailableError

T = TypeVar("T")


class Session(Protocol):
    """Runs a statement, inside a transaction or on its own."""

    async def fetch(self, query: Query, **parameters: object) -> list[Record]: ...

    async def is_sharded(self) -> bool: ...


class Transaction:
    def __init__(self, connection: PoolConnectionProxy[Record], is_sharded: bool) -> None:
        self._connection = connection
        self._is_sharded = is_sharded

    async def is_sharded(self) -> bool:
        return self._is_sharded

    async def fetch(self, query: Query, **parameters: object) -> list[Record]:
        return await _fetch(self._connection, query, parameters, self._is_sharded)

    async def batches(self, query: Query, **parameters: object) -> AsyncIterator[list[Record]]:
        """For more rows than memory should hold. Other statements can run between batches."""
        arguments = [parameters[name] for name in query.parameters]
        cursor = await self._connection.cursor(query.text, *arguments)
        while rows := await cursor.fetch(_BATCH_ROWS):
            yield rows

    async def copy(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        await self._connection.copy_records_to_table(table, columns=columns, records=rows)


class Database:
    def __init__(
        self, pool: asyncpg.Pool[Record], watchdog: Watchdog, opening: Query | None
    ) -> None:
        self._pool = pool
        self._watchdog = watchdog
        # The first statement of each transaction.
        self._opening = opening
        self._batchers = Batchers(lambda: self)
        # Asked on the first connection.
        self._is_sharded: bool | None = None

    async def is_sharded(self) -> bool:
        if self._is_sharded is None:
            await self.fetch(query("ping"))
        return bool(self._is_sharded)

    def batched(
        self,
        run: Callable[[Database, list[Item]], Awaitable[Sequence[T | Exception]]],
        item: Item,
    ) -> asyncio.Future[T]:
        return self._batchers.submit(run, item)

    def give_up(self) -> None:
        """Fails whatever waits for the database, now and from now on."""
        self._watchdog.has_given_up = True

    async def fetch(self, query: Query, **parameters: object) -> list[Record]:
        async with self._connection() as connection:
            return await _fetch(connection, query, parameters, bool(self._is_sharded))

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._connection() as connection, _begun(connection):
            if self._opening:
                await connection.execute(self._opening.text)
            yield Transaction(connection, bool(self._is_sharded))

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Transaction]:
        """All of its statements read the same moment."""
        async with (
            self._connection() as connection,
            _begun(connection, isolation="repeatable_read", readonly=True),
        ):
            yield Transaction(connection, bool(self._is_sharded))

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[PoolConnectionProxy[Record]]:
        watchdog = self._watchdog
        try:
            connection = await self._acquire()
            watchdog.in_use.add(connection)
            try:
                if self._is_sharded is None:
                    self._is_sharded = await connection.fetchval(query("is_sharded").text)
                yield connection
                watchdog.has_heard = True
            except (TimeoutError, asyncpg.ReadOnlySQLTransactionError):
                # Releasing it would wait for the same silence, or keep the old primary.
                _discard(connection)
                await self._pool.expire_connections()
                raise
            finally:
                try:
                    await self._pool.release(connection)
                finally:
                    watchdog.in_use.discard(connection)
        except _OUTAGES as error:
            # A rollback that fails would take the place of the cancellation that caused it.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from error
            raise Unavailable(_AWAY) from error

    async def _acquire(self) -> PoolConnectionProxy[Record]:
        if self._watchdog.is_hanging:
            raise TimeoutError("it has gone silent")
        self._watchdog.waiting += 1
        try:
            # Not the pool's own timeout, which costs two more tasks for every statement.
            async with asyncio.timeout(CONNECT_SECONDS):
                return await self._pool.acquire()
        finally:
            self._watchdog.waiting -= 1


@asynccontextmanager
async def open_database(
    url: str, connections: int, statement_seconds: float | None, has_pooler: bool = False
) -> AsyncIterator[Database]:
    """Without a limit on statements, as for a command, it waits for as long as it takes."""
    settings, opening = {"application_name": "threadline"}, None
    # A pooler lends a connection for one transaction, so nothing can be left on it for the next.
    if not has_pooler:
        settings["jit"] = "off"
    if statement_seconds and has_pooler:
        opening = _LIMIT_IDLING
    elif statement_seconds:
        settings["idle_in_transaction_session_timeout"] = _IDLE_TRANSACTION
    pool = await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=connections,
        timeout=CONNECT_SECONDS,
        command_timeout=statement_seconds,
        reset=_leave_as_is,
        server_settings=settings,
        statement_cache_size=0 if has_pooler else _KEPT_STATEMENTS,
    )
    watchdog = Watchdog(pool, partial(_answers, url))
    watching = asyncio.create_task(watchdog.run()) if statement_seconds else None
    try:
        yield Database(pool, watchdog, opening)
    finally:
        if watching:
            await stop(watching)
        try:
            await asyncio.wait_for(pool.close(), 0 if watchdog.is_hanging else _CLOSE_SECONDS)
        except TimeoutError:
            pool.terminate()


@asynccontextmanager
async def _begun(connection: PoolConnectionProxy[Record], **options: Any) -> AsyncIterator[None]:
    try:
        async with connection.transaction(**options):
            yield
    except asyncio.CancelledError:
        # A second cancellation stops the rollback, and would leave the transaction open.
        _discard(connection)
        raise


def _discard(connection: PoolConnectionProxy[Record]) -> None:
    with suppress(asyncpg.InterfaceError):
        connection.terminate()


async def _answers(url: str) -> bool:
    """A refusal is an answer too: then statements fail by themselves."""
    try:
        connection = await asyncpg.connect(url, timeout=_PROBE_SECONDS)
        try:
            # A pooler accepts the connection whether or not its server does.
            await connection.execute(query("ping").text, timeout=_PROBE_SECONDS)
            await connection.close(timeout=_PROBE_SECONDS)
        finally:
            connection.terminate()
    except TimeoutError:
        return False
    except (*_OUTAGES, asyncpg.PostgresError):
        pass
    return True


async def retry_until_available(attempt: Callable[[], Awaitable[T]]) -> T:
    """Tries until the database is back, for work that must be neither skipped nor failed."""
    while True:
        try:
            return await attempt()
        except Unavailable:
            await asyncio.sleep(_RETRY_SECONDS)


async def _leave_as_is(connection: object) -> None:
    """No statement leaves session state behind, so asyncpg's reset would be a wasted round trip."""


async def _fetch(
    connection: PoolConnectionProxy[Record],
    query: Query,
    parameters: dict[str, object],
    is_sharded: bool,
) -> list[Record]:
    if is_sharded and (each := query.sharded):
        return [
            row
            for run in each.runs(parameters)
            for row in await connection.fetch(each.text, *[run[name] for name in each.parameters])
        ]
    return await connection.fetch(query.text, *[parameters[name] for name in query.parameters])
