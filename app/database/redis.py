"""Redis, as something that may be away. Whoever uses it has another way to do the job."""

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

_CONNECTIONS = 50
_SECONDS = 1
# So that a Redis that hangs delays one request in a while, and not all of them.
_REST_SECONDS = 5


class RedisAway(Exception):
    pass


class OptionalRedis:
    def __init__(self, client: Redis) -> None:
        self.client = client
        self._resting_until = 0.0

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._resting_until

    @contextmanager
    def attempt(self) -> Iterator[Redis]:
        """Raises RedisAway if Redis fails, or has just failed."""
        if self.is_resting:
            raise RedisAway
        try:
            with reraising_cancellation():
                yield self.client
        except (*REDIS_ERRORS, StorageError) as error:
            self._resting_until = time.monotonic() + _REST_SECONDS
            raise RedisAway from error


def key_prefix(epoch: int) -> str:
    """Keeps apart two databases that share a Redis, and a restored one from its own future."""
    return f"threadline:{epoch}"


@asynccontextmanager
async def open_redis(url: str) -> AsyncIterator[OptionalRedis]:
    if seeds := cluster_seeds(url):
        async with aclosing(Cluster(seeds, _CONNECTIONS, _SECONDS)) as cluster:
            # It takes the same commands, as long as the keys of each share a slot.
            yield OptionalRedis(cast(Redis, cluster))
        return
    # The default pool raises when it runs out, where this one waits.
    pool = BlockingConnectionPool.from_url(
        url,
        max_connections=_CONNECTIONS,
        timeout=_SECONDS,
        socket_timeout=_SECONDS,
        socket_connect_timeout=_SECONDS,
    )
    async with Redis.from_pool(pool) as client:
        yield OptionalRedis(client)
