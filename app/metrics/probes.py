"""What each scrape asks PostgreSQL and Redis, over connections of its own.

So the answers do not depend on a worker, or on how busy its pool is.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

from prometheus_client.core import GaugeMetricFamily, Metric

from app.database.pool import open_database
from app.database.redis import RedisAway, open_redis
from app.domain.errors import Unavailable
from app.settings import Settings
from app.store import health

# Well within Prometheus's default timeout of 10 s.
_SECONDS = 3

Found = dict[str, Metric]

log = logging.getLogger(__name__)


class Probes:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        # Each with what it has found so far. A scrape joins one that is still running.
        self._running: dict[object, tuple[threading.Thread, Found]] = {}

    def collect(self) -> Iterator[Metric]:
        found = _up("postgresql", False) | _up("redis", False)
        deadline = time.monotonic() + _SECONDS
        for thread, its_own in [self._start(_ask_database), self._start(_ask_redis)]:
            thread.join(max(deadline - time.monotonic(), 0))
            found |= its_own
        yield from found.values()

    def _start(
        self, ask: Callable[[Settings, Found], Awaitable[None]]
    ) -> tuple[threading.Thread, Found]:
        """In a thread, because a call to a frozen server cannot always be cancelled."""
        found: Found = {}

        async def run() -> None:
            try:
                with suppress(Unavailable, RedisAway):
                    await ask(self._settings, found)
            except Exception as error:
                log.warning("A scrape could not read everything: %s", error)

        with self._lock:
            if ask not in self._running or not self._running[ask][0].is_alive():
                thread = threading.Thread(target=lambda: asyncio.run(run()), daemon=True)
                thread.start()
                self._running[ask] = (thread, found)
            return self._running[ask]


def _up(server: str, is_up: bool) -> Found:
    return {server: GaugeMetricFamily(f"threadline_{server}_up", "Whether it answers.", is_up)}


async def _ask_database(settings: Settings, found: Found) -> None:
    assert settings.database_url
    async with open_database(settings.database_url, 1, _SECONDS, settings.database_pooler) as db:
        await health.ping(db)
        found |= _up("postgresql", True)
        backlogs = await health.backlogs(db)
    depths = GaugeMetricFamily(
        "threadline_queue_depth", f"What waits, up to {health.MAX_COUNTED}.", labels=("queue",)
    )
    lags = GaugeMetricFamily(
        "threadline_queue_lag_seconds", "How long the oldest has been due.", labels=("queue",)
    )
    for name, backlog in backlogs.items():
        depths.add_metric((name,), backlog.depth)
        lags.add_metric((name,), backlog.overdue_seconds)
    flush = GaugeMetricFamily(
        "threadline_flush_lag_seconds",
        "The age of the oldest uncounted vote.",
        backlogs["votes"].overdue_seconds,
    )
    found |= {"depths": depths, "lags": lags, "flush": flush}


async def _ask_redis(settings: Settings, found: Found) -> None:
    assert settings.redis_url
    async with open_redis(settings.redis_url) as redis:
        with redis.attempt() as client:
            await client.ping()
    found |= _up("redis", True)
