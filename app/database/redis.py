"""The Redis client. Redis may be unavailable, so every caller has another way to do its job."""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from typing import cast

from limits.errors import StorageError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import RedisClusterException, RedisError

from app.database.redis_cluster import Cluster
from app.settings import cluster_seeds
from app.tasks import reraising_cancellation

REDIS_ERRORS = (RedisError, RedisClusterException, OSError)

_MAX_CONNECTIONS = 50
_TIMEOUT_SECONDS = 1
# Redis is skipped for this long after a failure, so that a hang delays only an occasional request.
_BACKOFF_SECONDS = 5


class RedisUnavailable(Exception):
    """Redis failed, or is being skipped because it failed a moment ago."""


class OptionalRedis:
    """A Redis client that backs off for a while after any failure."""

    def __init__(self, client: Redis) -> None:
        self.client = client
        self._backoff_until = 0.0

    @property
    def is_backing_off(self) -> bool:
        return time.monotonic() < self._backoff_until

    @contextmanager
    def attempt(self) -> Iterator[Redis]:
        """Raises RedisUnavailable if Redis fails, or has just failed."""
        if self.is_backing_off:
            raise RedisUnavailable
        try:
            with reraising_cancellation():
                yield self.client
        except (*REDIS_ERRORS, StorageError) as error:
            self._backoff_until = time.monotonic() + _BACKOFF_SECONDS
            raise RedisUnavailable from error


def key_prefix(epoch: int) -> str:
    """Keeps apart two databases that share a Redis, and a database from its restored backup."""
    return f"threadline:{epoch}"


@asynccontextmanager
async def open_redis(url: str) -> AsyncIterator[OptionalRedis]:
    if seeds := cluster_seeds(url):
        async with aclosing(Cluster(seeds, _MAX_CONNECTIONS, _TIMEOUT_SECONDS)) as cluster:
            # A cluster takes the same commands, as long as each command's keys share a slot.
            yield OptionalRedis(cast(Redis, cluster))
        return
    # The default pool raises when it runs out, where this one waits.
    pool = BlockingConnectionPool.from_url(
        url,
        max_connections=_MAX_CONNECTIONS,
        timeout=_TIMEOUT_SECONDS,
        socket_timeout=_TIMEOUT_SECONDS,
        socket_connect_timeout=_TIMEOUT_SECONDS,
    )
    async with Redis.from_pool(pool) as client:
        yield OptionalRedis(client)
