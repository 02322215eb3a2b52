"""Keep pages: rendered answers to queries, served again while their threads' heads stand still."""

import asyncio
import gzip
import hashlib
import logging
import time
from collections.abc import Awaitable, Callable
from functools import cached_property, partial

from cachetools import FIFOCache

from app.actions.services import Caller
from app.domain.events import PAGE_LAG_SECONDS
from app.domain.identity import Site
from app.execution.documents import Operation
from app.execution.flights import Flights
from app.execution.requests import Request
from app.execution.templates import Template
from app.store import threads
from app.store.database import Database
from app.store.footprints import NO_FOOTPRINT

# For what changes without an event, such as a name.
_LIFETIME_SECONDS = 60
# A page's heads are checked for every request, up to this rate. So only a busy page ever lags.
_CHECK_SECONDS = 0.3
_CHECKS_IN_A_BURST = 20
_BUSY_SECONDS = 0.05
_GZIP_LEVEL = 6

# The site's id and the request's digest.
_Key = tuple[int, bytes]
Render = Callable[[Operation, Caller], Awaitable[Template]]

log = logging.getLogger(__name__)


class Page:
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
        self.next_check_at = 0.0
        self.busy_until = 0.0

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


class KeptPages:
    def __init__(self, db: Database, most_bytes: int, render: Render) -> None:
        self._db = db
        self._render = render
        # First in, first out: no page is kept for long, and a lookup then changes nothing.
        self._pages = FIFOCache[_Key, Page](most_bytes, lambda page: page.size)
        self._refreshes = Flights[_Key, Page]()

    def peek(self, site: Site, request: Request) -> Page | None:
        return self._pages.get((site.id, request.digest))

    async def get(self, site: Site, operation: Operation, *, must_be_current: bool = False) -> Page:
        """A quiet page is checked before it is served. A busy one is checked as it is served."""
        now, key = time.monotonic(), (site.id, operation.request.digest)
        oldest = now if must_be_current else now - PAGE_LAG_SECONDS
        page = self._pages.get(key)
        if page and page.true_at >= oldest:
            is_due = now >= page.next_check_at and key not in self._refreshes
            if not is_due or now < page.busy_until:
                if is_due:
                    self._refreshes.start(key, partial(self._refresh, key, site, operation))
                page.busy_until = now + _BUSY_SECONDS
                return page
        while True:
            page = await self._refreshes.join(key, partial(self._refresh, key, site, operation))
            if page.true_at >= oldest:
                return page

    async def _refresh(self, key: _Key, site: Site, operation: Operation) -> Page:
        now, old = time.monotonic(), self._pages.get(key)
        if old and now < old.expires_at and await self._is_unchanged(old):
            page = old
            page.true_at = now
        else:
            page = await self._rebuild(key, site, operation)
        # A token bucket, kept as the time at which it next has a token.
        due, page.busy_until = (old.next_check_at, old.busy_until) if old else (0, 0)
        earliest = now - _CHECKS_IN_A_BURST * _CHECK_SECONDS
        page.next_check_at = min(max(due, earliest), now) + _CHECK_SECONDS
        return page

    async def _is_unchanged(self, page: Page) -> bool:
        read = page.template.threads
        checks = [self._db.together(threads.by_key, (old.site_id, old.first_key)) for old in read]
        return [new.head for new in await asyncio.gather(*checks)] == [old.head for old in read]

    async def _rebuild(self, key: _Key, site: Site, operation: Operation) -> Page:
        read_at = time.monotonic()
        template = await self._render(operation, Caller(site, None))
        page = Page(operation, template, await template.fill(None, NO_FOOTPRINT), read_at)
        log.debug("Built a page of %d bytes", len(page.body))
        self._pages.pop(key, None)
        if template.may_be_kept and page.size <= self._pages.maxsize:
            self._pages[key] = page
        return page
