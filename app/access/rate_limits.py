"""Rate limits by user or by address, in Redis. While it is away, each process keeps its own."""

import time
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple, TypeVar

import limits
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import MovingWindowRateLimiter
from limits.errors import StorageError
from redis.asyncio import Redis

from app.domain.errors import RateLimited
from app.domain.integrations import ApiKey
from app.settings import Settings

# So that a Redis that hangs delays one write in a while, and not all of them.
_REST_SECONDS = 5
_MINUTE = 60

T = TypeVar("T")


class Usage(NamedTuple):
    spent: int
    was_used_up: bool
    resets_in: float


class Activity(Enum):
    POST = auto()
    EDIT = auto()
    REPORT = auto()
    VOTE = auto()
    PREVIEW = auto()
    SEARCH = auto()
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
            Activity.SEARCH: limits.parse(settings.vote_rate),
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
        if self._is_on:
            await self._wherever_possible(partial(self._spend, spender, activity))

    async def charge(self, key: ApiKey, points: int) -> Usage:
        """Adds to what the key has spent in this minute of the clock."""
        minute, second = divmod(time.time(), _MINUTE)
        counter = f"cost/{key.id}/{minute:.0f}"
        spent = await self._wherever_possible(
            lambda limiter: limiter.storage.incr(counter, _MINUTE, points)
        )
        return Usage(spent, self._is_on and spent - points >= key.budget, _MINUTE - second)

    async def _wherever_possible(
        self, count: Callable[[MovingWindowRateLimiter], Awaitable[T]]
    ) -> T:
        if time.monotonic() >= self._resting_until:
            try:
                return await count(self._shared)
            except StorageError:
                self._resting_until = time.monotonic() + _REST_SECONDS
        return await count(self._local)

    async def _spend(
        self, spender: str, activity: Activity, limiter: MovingWindowRateLimiter
    ) -> None:
        rate, counter = self._rates[activity], (activity.name, spender)
        if not await limiter.hit(rate, *counter):
            window = await limiter.get_window_stats(rate, *counter)
            raise RateLimited(window.reset_time - time.time())
