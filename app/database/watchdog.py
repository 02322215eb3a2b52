"""Tells a database that hangs from one that is busy. A dead one refuses at once, and needs none."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from asyncpg import InterfaceError, Pool, Record
from asyncpg.pool import PoolConnectionProxy

_TICK_SECONDS = 0.5
# Counted in ticks, so that a pause of this process does not look like one of the database.
_SILENT_TICKS = 6


class Watchdog:
    def __init__(self, pool: "Pool[Record]", probe: Callable[[], Awaitable[bool]]) -> None:
        """The probe says whether a new connection gets any answer."""
        self._pool = pool
        self._probe = probe
        self.in_use: set[PoolConnectionProxy[Record]] = set()
        self.waiting = 0
        self.has_heard = False
        self.is_hanging = False
        self.has_given_up = False

    async def run(self) -> None:
        silent_ticks, probing = 0, None
        try:
            while True:
                self.has_heard = False
                await asyncio.sleep(_TICK_SECONDS)
                if probing and probing.done():
                    self.has_heard |= probing.result()
                    probing = None
                is_awaited = self.in_use or self.waiting or self.is_hanging
                silent_ticks = silent_ticks + 1 if is_awaited and not self.has_heard else 0
                self.is_hanging = silent_ticks >= _SILENT_TICKS or self.has_given_up
                if silent_ticks and not probing:
                    probing = asyncio.ensure_future(self._probe())
                if self.is_hanging:
                    await self._drop_connections()
        finally:
            if probing:
                probing.cancel()

    async def _drop_connections(self) -> None:
        while self.in_use:
            with suppress(InterfaceError):
                self.in_use.pop().terminate()
        # After a failover the idle ones would stay silent too, while new ones are answered.
        await self._pool.expire_connections()
