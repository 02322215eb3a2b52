"""Caches rendered responses to queries, for as long as their threads have no new events."""

import asyncio
import gzip
import hashlib
import logging
import time
from collections.abc import Awaitable, Callable
from functools import cached_property, partial

from app.database.pool import Database
from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import Site
from app.domain.events import CACHE_LAG_SECONDS
from app.execution.documents import Operation
from app.execution.requests import Request
from app.execution.sized_cache import SharedPart, SizedCache
from app.execution.templates import Template
from app.single_flight import SingleFlight
from app.store.comments import threads
from app.store.viewer_state import NO_VIEWER_STATE
from app.telemetry import meters

# Responses expire, because some data changes without an event, such as a user's name.
_LIFETIME_SECONDS = 60
# A response's token bucket gains one check in each interval, and saves up a limited number.
_CHECK_INTERVAL_SECONDS = 0.3
_MAX_SAVED_CHECKS = 20
# A response counts as busy for this long after it is served without a check.
_BUSY_SECONDS = 0.05
_GZIP_LEVEL = 6

# The site's id and the request's digest.
_Key = tuple[int, bytes]
Render = Callable[[Operation, Caller], Awaitable[Template]]

log = logging.getLogger(__name__)


class CachedResponse:
    """A query's template as rendered for the public, and how fresh it is known to be."""

    def __init__(
        self, operation: Operation, template: Template, body: bytes, read_at: float
    ) -> None:
        self.operation = operation
        self.template = template
        # The template as filled in for anonymous readers.
        self.body = body
        self.expires_at = read_at + _LIFETIME_SECONDS
        # The response reflects every event that was committed before this moment.
        self.fresh_at = read_at
        self.pacer = _CheckPacer()

    @property
    def size(self) -> int:
        """The estimated memory, in bytes, that this entry does not share with others."""
        return self.template.size + self.operation.request.size

    @property
    def shared(self) -> SharedPart:
        """Its document and its plan, which all requests with the same query text have in common."""
        # The entry keeps both alive, so their ids cannot be reused while it is cached.
        identity = (id(self.operation.document), id(self.template.plan))
        return SharedPart(identity, self.operation.size - self.operation.request.size)

    @cached_property
    def etag(self) -> bytes:
        # The ETag is weak, because the compressed body shares it.
        return b'W/"%b"' % hashlib.sha256(self.body).hexdigest()[:32].encode()

    @cached_property
    def gzipped(self) -> asyncio.Future[bytes]:
        """The compressed body. It is made once, in a thread, when it is first asked for."""
        return asyncio.get_running_loop().run_in_executor(
            None, gzip.compress, self.body, _GZIP_LEVEL
        )


class _CheckPacer:
    """Paces a response's freshness checks: one for each request, until those come too quickly."""

    def __init__(self) -> None:
        # This is a token bucket, stored as the time at which it next has a token.
        self._due_at = 0.0
        self._busy_until = 0.0

    def is_due(self, now: float) -> bool:
        """Whether the bucket has a token for another check."""
        return now >= self._due_at

    def is_busy(self, now: float) -> bool:
        """Whether the response was served without a check a moment ago."""
        return now < self._busy_until

    def note_check(self, now: float) -> None:
        earliest = now - _MAX_SAVED_CHECKS * _CHECK_INTERVAL_SECONDS
        self._due_at = min(max(self._due_at, earliest), now) + _CHECK_INTERVAL_SECONDS

    def note_unchecked_read(self, now: float) -> None:
        self._busy_until = now + _BUSY_SECONDS


class ResponseCache:
    """One process's cached responses, by site and request.

    Nothing invalidates an entry. It is checked instead, by comparing the heads of its threads'
    event logs with the database's, and is served for at most CACHE_LAG_SECONDS after a check.
    """

    def __init__(self, db: Database, max_bytes: int, render: Render) -> None:
        self._db = db
        self._render = render
        self._entries = SizedCache[_Key, CachedResponse](max_bytes)
        self._refreshes = SingleFlight[_Key, CachedResponse]()

    def peek(self, site: Site, request: Request) -> CachedResponse | None:
        """Returns the cached response however stale it is, and starts no check."""
        return self._entries.get((site.id, request.digest))

    def is_cached_or_refreshing(self, site: Site, request: Request) -> bool:
        """Whether another reader of this request is unlikely to cause another rendering."""
        key = (site.id, request.digest)
        cached = self._entries.get(key)
        return key in self._refreshes or (
            cached is not None and time.monotonic() < cached.expires_at
        )

    def get_nowait(self, site: Site, request: Request) -> CachedResponse | None:
        """Returns the cached response if it may be served without waiting for a check.

        When a check is due, a busy response is still served, and is checked in the background.
        """
        now, key = time.monotonic(), (site.id, request.digest)
        cached = self._entries.get(key)
        if cached is None or cached.fresh_at < now - CACHE_LAG_SECONDS:
            return None
        if cached.pacer.is_due(now) and key not in self._refreshes:
            if not cached.pacer.is_busy(now):
                return None
            self._refreshes.start(key, partial(self._refresh, key, site, cached.operation))
        cached.pacer.note_unchecked_read(now)
        return cached

    async def get(
        self, site: Site, operation: Operation, max_lag: float = CACHE_LAG_SECONDS
    ) -> CachedResponse:
        """Returns a response that was current at most `max_lag` seconds ago.

        Concurrent callers share one check or rebuild.
        """
        cutoff, key = time.monotonic() - max_lag, (site.id, operation.request.digest)
        previous, cached = self._entries.get(key), self.get_nowait(site, operation.request)
        while cached is None or cached.fresh_at < cutoff:
            cached = await self._refreshes.join(key, partial(self._refresh, key, site, operation))
        meters.counts["kept_pages", "hit" if cached is previous else "miss"] += 1
        return cached

    async def _refresh(self, key: _Key, site: Site, operation: Operation) -> CachedResponse:
        """Confirms that the cached response is current, or else renders a new one."""
        now, old = time.monotonic(), self._entries.get(key)
        if old and now < old.expires_at and await self._is_unchanged(old):
            cached = old
            cached.fresh_at = now
            # Whatever is being read is checked several times a second, so this tracks use well.
            self._entries.touch(key)
        else:
            cached = await self._rebuild(key, site, operation)
            cached.pacer = old.pacer if old else cached.pacer
        cached.pacer.note_check(now)
        return cached

    async def _is_unchanged(self, cached: CachedResponse) -> bool:
        """Whether every thread that the response read still has the same head."""
        old_threads = cached.template.threads
        checks = [
            self._db.batched(threads.by_key, (old.site_id, old.first_key)) for old in old_threads
        ]
        new_threads = await asyncio.gather(*checks)
        return [new.head for new in new_threads] == [old.head for old in old_threads]

    async def _rebuild(self, key: _Key, site: Site, operation: Operation) -> CachedResponse:
        """Renders the response for the public, and stores it if it is cacheable and fits."""
        read_at = time.monotonic()
        template = await self._render(operation, Caller(site, None))
        cached = CachedResponse(
            operation, template, await template.fill(None, NO_VIEWER_STATE), read_at
        )
        log.debug("Built a page of %d bytes", len(cached.body))
        if template.is_cacheable:
            self._entries.put(key, cached, cached.size, cached.shared)
        else:
            self._entries.remove(key)
        return cached
