"""What one process shares among its requests and jobs."""

import asyncio
import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakValueDictionary

from redis.asyncio import BlockingConnectionPool, Redis

from app.access.gate import Gate
from app.access.rate_limits import RateLimits
from app.domain.identity import Site, Viewer
from app.realtime.hub import Hub
from app.realtime.inboxes import Inboxes
from app.settings import Settings
from app.store.database import Database, open_database

_REDIS_CONNECTIONS = 50
_REDIS_SECONDS = 1
_SEARCHES_AT_ONCE = 2


class Caller(NamedTuple):
    site: Site
    viewer: Viewer | None
    # Its address and port, as a trusted proxy gives them, if there is one.
    peer: tuple[str, int] | None = None

    @property
    def network(self) -> str:
        """The address or, in IPv6, the block of them that one household gets."""
        try:
            address = ipaddress.ip_address(self.peer[0] if self.peer else "")
        except ValueError:
            return "unknown"
        if isinstance(address, ipaddress.IPv6Address):
            return str(
                address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False)
            )
        return str(address)

    @property
    def spender(self) -> str:
        """Whose rate limits apply. A guest could simply become another."""
        user = self.viewer.user if self.viewer else None
        return self.network if user is None or user.is_guest else str(user.id)


@dataclass(frozen=True)
class Services:
    settings: Settings
    db: Database
    hub: Hub
    inboxes: Inboxes
    gate: Gate
    rate_limits: RateLimits
    # So that searches, which can be slow, leave the pool to readers.
    search_turns: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(_SEARCHES_AT_ONCE)
    )
    thread_turns: WeakValueDictionary[object, asyncio.Lock] = field(
        default_factory=WeakValueDictionary
    )


@asynccontextmanager
async def open_services(
    settings: Settings, statement_seconds: float | None = None
) -> AsyncIterator[Services]:
    """The settings must have both URLs: `with_servers` supplies those that were not given."""
    assert settings.database_url
    assert settings.redis_url
    # The default pool raises when it runs out, where this one waits.
    redis_pool = BlockingConnectionPool.from_url(
        settings.redis_url,
        max_connections=_REDIS_CONNECTIONS,
        timeout=_REDIS_SECONDS,
        socket_timeout=_REDIS_SECONDS,
        socket_connect_timeout=_REDIS_SECONDS,
        decode_responses=True,
    )
    async with (
        open_database(
            settings.database_url, settings.database_connections, statement_seconds
        ) as db,
        Redis.from_pool(redis_pool) as redis,
    ):
        hub = Hub(db, redis)
        async with hub.running():
            yield Services(
                settings, db, hub, Inboxes(hub), Gate(db, settings), RateLimits(redis, settings)
            )
