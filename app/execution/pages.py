"""Keep pages: rendered answers to queries, served again while their threads' heads stand still."""

import asyncio
import gzip
import hashlib
import logging
import time
from collections.abc import Awaitable, Callable
from functools import cached_property

from cachetools import LRUCache

from app.domain.events import PAGE_LAG_SECONDS
from app.execution.documents import Operation
from app.execution.templates import Template
from app.store import threads
from app.store.database import Database
from app.store.footprints import NO_FOOTPRINT

# For what changes without an event, such as a name.
_LIFETIME_SECONDS = 60
# A page's heads are checked for every request, up to this rate. So only a busy page ever lags.
_CHECK_SECONDS = 0.3
_CHECKS_IN_A_BURST = 20
_GZIP_LEVEL = 6

# The site's id and the request's digest.
PageKey = tuple[int, bytes]
Render = Callable[[], Awaitable[Template]]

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
    def __init__(self, db: Database, most_bytes: int) -> None:
        self._db = db
        self._pages = LRUCache[PageKey, Page](most_bytes, lambda page: page.template.size)
        self._refreshes: dict[PageKey, asyncio.Task[Page]] = {}

    def peek(self, key: PageKey) -> Page | None:
        return self._pages.get(key)

    async def get(
        self,
        key: PageKey,
        operation: Operation,
        render: Render,
        *,
        must_be_current: bool = False,
    ) -> Page:
        """One request checks or rebuilds a page, while the others take it as long as they may."""
        now = time.monotonic()
        oldest = now if must_be_current else now - PAGE_LAG_SECONDS
        page = self.peek(key)
        if page and page.true_at >= oldest and (now < page.next_check_at or key in self._refreshes):
            return page
        while True:
            if key not in self._refreshes:
                self._refreshes[key] = asyncio.create_task(self._refresh(key, operation, render))
            page = await asyncio.shield(self._refreshes[key])
            if page.true_at >= oldest:
                return page

    async def _refresh(self, key: PageKey, operation: Operation, render: Render) -> Page:
        try:
            now, old = time.monotonic(), self.peek(key)
            due = old.next_check_at if old else 0
            if old and now < old.expires_at and await self._is_unchanged(old):
                page = old
                page.true_at = now
            else:
                page = await self._rebuild(key, operation, render)
            # A token bucket, as the time at which it next has a token.
            earliest = now - _CHECKS_IN_A_BURST * _CHECK_SECONDS
            page.next_check_at = _CHECK_SECONDS + min(max(due, earliest), now)
            return page
        finally:
            del self._refreshes[key]

    async def _is_unchanged(self, page: Page) -> bool:
        read = page.template.threads
        checks = [self._db.together(threads.by_key, (old.site_id, old.first_key)) for old in read]
        return [new.head for new in await asyncio.gather(*checks)] == [old.head for old in read]

    async def _rebuild(self, key: PageKey, operation: Operation, render: Render) -> Page:
        read_at = time.monotonic()
        template = await render()
        page = Page(operation, template, await template.fill(None, NO_FOOTPRINT), read_at)
        log.debug("Built a page of %d bytes", len(page.body))
        self._pages.pop(key, None)
        if template.may_be_kept and template.size <= self._pages.maxsize:
            self._pages[key] = page
        return page
