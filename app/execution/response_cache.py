"""Keep pages: rendered answers to queries, served again while their threads' heads stand still."""

import asyncio
import gzip
import hashlib
import logging
import time
from collections.abc import Awaitable, Callable
from functools import cached_property, partial

from cachetools import FIFOCache

from app.database.pool import Database
from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import Site
from app.domain.events import CACHE_LAG_SECONDS
from app.execution.documents import Operation
from app.execution.requests import Request
from app.execution.templates import Template
from app.single_flight import SingleFlight
from app.store.comments import threads
from app.store.viewer_state import NO_VIEWER_STATE
from app.telemetry import meters

# For what changes without an event, such as a name.
_LIFETIME_SECONDS = 60
_CHECK_SECONDS = 0.3
_CHECKS_IN_A_BURST = 20
_BUSY_SECONDS = 0.05
_GZIP_LEVEL = 6

# The site's id and the request's digest.
_Key = tuple[int, bytes]
Render = Callable[[Operation, Caller], Awaitable[Template]]

log = logging.getLogger(__name__)


class CachedResponse:
    def __init__(
        self, operation: Operation, template: Template, body: bytes, read_at: float
    ) -> None:
        self.operation = operation
        self.template = template
        # For anonymous readers.
        self.body = body
        self.expires_at = read_at + _LIFETIME_SECONDS
        # The page has every event that was committed before this moment.
        self.true_at = read_at
        self.pace = _CheckRate()

    @property
    def size(self) -> int:
        """It holds on to its request and its plan too."""
        return self.template.size + self.operation.size

    @cached_property
    def etag(self) -> bytes:
        # Weak, because the compressed body shares it.
        return b'W/"%b"' % hashlib.sha256(self.body).hexdigest()[:32].encode()

    @cached_property
    def gzipped(self) -> asyncio.Future[bytes]:
        return asyncio.get_running_loop().run_in_executor(
            None, gzip.compress, self.body, _GZIP_LEVEL
        )


class _CheckRate:
    """How often a page's heads are checked: for every request, until those come too quickly."""

    def __init__(self) -> None:
        # A token bucket, kept as the time at which it next has a token.
        self._due_at = 0.0
        self._busy_until = 0.0

    def is_due(self, now: float) -> bool:
        return now >= self._due_at

    def is_busy(self, now: float) -> bool:
        return now < self._busy_until

    def note_check(self, now: float) -> None:
        earliest = now - _CHECKS_IN_A_BURST * _CHECK_SECONDS
        self._due_at = min(max(self._due_at, earliest), now) + _CHECK_SECONDS

    def note_unchecked_read(self, now: float) -> None:
        self._busy_until = now + _BUSY_SECONDS


class ResponseCache:
    def __init__(self, db: Database, most_bytes: int, render: Render) -> None:
        self._db = db
        self._render = render
        # First in, first out: no page is kept for long, and a lookup then changes nothing.
        self._pages = FIFOCache[_Key, CachedResponse](most_bytes, lambda page: page.size)
        self._refreshes = SingleFlight[_Key, CachedResponse]()

    def peek(self, site: Site, request: Request) -> CachedResponse | None:
        return self._pages.get((site.id, request.digest))

    def is_at_hand(self, site: Site, request: Request) -> bool:
        """Whether one more reader of it most likely adds no rendering."""
        key = (site.id, request.digest)
        page = self._pages.get(key)
        return key in self._refreshes or (page is not None and time.monotonic() < page.expires_at)

    def take(self, site: Site, request: Request) -> CachedResponse | None:
        """The page, if it may be served now. A busy one is checked as it goes on being served."""
        now, key = time.monotonic(), (site.id, request.digest)
        page = self._pages.get(key)
        if page is None or page.true_at < now - CACHE_LAG_SECONDS:
            return None
        if page.pace.is_due(now) and key not in self._refreshes:
            if not page.pace.is_busy(now):
                return None
            self._refreshes.start(key, partial(self._refresh, key, site, page.operation))
        page.pace.note_unchecked_read(now)
        return page

    async def get(
        self, site: Site, operation: Operation, lag: float = CACHE_LAG_SECONDS
    ) -> CachedResponse:
        """A page that was true `lag` seconds ago, or later. Callers share one check or rebuild."""
        oldest, key = time.monotonic() - lag, (site.id, operation.request.digest)
        kept, page = self._pages.get(key), self.take(site, operation.request)
        while page is None or page.true_at < oldest:
            page = await self._refreshes.join(key, partial(self._refresh, key, site, operation))
        meters.counts["kept_pages", "hit" if page is kept else "miss"] += 1
        return page

    async def _refresh(self, key: _Key, site: Site, operation: Operation) -> CachedResponse:
        now, old = time.monotonic(), self._pages.get(key)
        if old and now < old.expires_at and await self._is_unchanged(old):
            page = old
            page.true_at = now
        else:
            page = await self._rebuild(key, site, operation)
            page.pace = old.pace if old else page.pace
        page.pace.note_check(now)
        return page

    async def _is_unchanged(self, page: CachedResponse) -> bool:
        read = page.template.threads
        checks = [self._db.batched(threads.by_key, (old.site_id, old.first_key)) for old in read]
        return [new.head for new in await asyncio.gather(*checks)] == [old.head for old in read]

    async def _rebuild(self, key: _Key, site: Site, operation: Operation) -> CachedResponse:
        read_at = time.monotonic()
        template = await self._render(operation, Caller(site, None))
        page = CachedResponse(
            operation, template, await template.fill(None, NO_VIEWER_STATE), read_at
        )
        log.debug("Built a page of %d bytes", len(page.body))
        self._pages.pop(key, None)
        if template.is_cacheable and page.size <= self._pages.maxsize:
            self._pages[key] = page
        return page
