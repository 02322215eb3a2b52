"""Rate limits by user or by address, in Redis. While it is away, each process keeps its own."""

import time
from enum import Enum, auto

import limits
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import MovingWindowRateLimiter
from limits.errors import StorageError
from redis.asyncio import Redis

from app.domain.errors import RateLimited
from app.settings import Settings

# So that a Redis that hangs delays one write in a while, and not all of them.
_REST_SECONDS = 5


class Activity(Enum):
    POST = auto()
    EDIT = auto()
    REPORT = auto()
    VOTE = auto()
    PREVIEW = auto()
    GUEST_SIGN_IN = auto()


class RateLimits:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._is_on = settings.rate_limits
        self._rates = {
            Activity.POST: limits.parse(settings.post_rate),
            Activity.EDIT: limits.parse(settings.post_rate),
            Activity.REPORT: limits.parse(settings.post_rate),
            Activity.VOTE: limits.parse(settings.vote_rate),
            Activity.PREVIEW: limits.parse(settings.post_rate),
            Activity.GUEST_SIGN_IN: limits.parse(settings.guest_rate),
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

    async def spend(self, spender: str, activity: Activity) -> None:
        if not self._is_on:
            return
        if time.monotonic() >= self._resting_until:
            try:
                await self._spend(self._shared, spender, activity)
                return
            except StorageError:
                self._resting_until = time.monotonic() + _REST_SECONDS
        await self._spend(self._local, spender, activity)

    async def _spend(
        self, limiter: MovingWindowRateLimiter, spender: str, activity: Activity
    ) -> None:
        rate, counter = self._rates[activity], (activity.name, spender)
        if not await limiter.hit(rate, *counter):
            window = await limiter.get_window_stats(rate, *counter)
            raise RateLimited(window.reset_time - time.time())
