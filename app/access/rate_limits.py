"""Per-user rate limits, shared through Redis. While it is away, each process keeps its own."""

import time
from enum import Enum, auto

import limits
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import MovingWindowRateLimiter
from limits.errors import StorageError
from redis.asyncio import Redis

from app.domain.errors import RateLimited
from app.domain.identity import Viewer
from app.settings import Settings

# So that a Redis that hangs delays one write in a while, and not all of them.
_REST_SECONDS = 5


class Activity(Enum):
    POST = auto()
    EDIT = auto()
    REPORT = auto()
    VOTE = auto()


class RateLimits:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._is_on = settings.rate_limits
        self._rates = {
            Activity.POST: limits.parse(settings.post_rate),
            Activity.EDIT: limits.parse(settings.post_rate),
            Activity.REPORT: limits.parse(settings.post_rate),
            Activity.VOTE: limits.parse(settings.vote_rate),
        }
        storage = RedisStorage(
            "async+redis://",
            implementation="redispy",
            wrap_exceptions=True,
            key_prefix="threadline:rate",
            connection_pool=redis.connection_pool,  # type: ignore[arg-type]
        )
        self._shared = MovingWindowRateLimiter(storage)
        self._local = MovingWindowRateLimiter(MemoryStorage())
        self._resting_until = 0.0

    async def spend(self, viewer: Viewer, activity: Activity) -> None:
        if not self._is_on:
            return
        if time.monotonic() >= self._resting_until:
            try:
                await self._spend(self._shared, viewer, activity)
                return
            except StorageError:
                self._resting_until = time.monotonic() + _REST_SECONDS
        await self._spend(self._local, viewer, activity)

    async def _spend(
        self, limiter: MovingWindowRateLimiter, viewer: Viewer, activity: Activity
    ) -> None:
        rate, counter = self._rates[activity], (activity.name, str(viewer.user.id))
        if not await limiter.hit(rate, *counter):
            window = await limiter.get_window_stats(rate, *counter)
            raise RateLimited(window.reset_time - time.time())
