"""One process's view of one thread's event log."""

import asyncio
import logging
from collections import deque
from functools import partial
from itertools import count, takewhile

from cachetools import LRUCache

from app.database.pool import Session
from app.domain.comments.records import Thread
from app.domain.events import CACHE_LAG_SECONDS, Event, EventKind, LogPosition
from app.single_flight import SingleFlight
from app.store import events as event_log

_MAX_RECENT_EVENTS = 256
_BLOCK_EVENTS = 200
_MAX_CACHED_BLOCKS = 8

log = logging.getLogger(__name__)


class Stream:
    """A log's head and latest events. Subscribers pull, so a slow one holds no memory here."""

    def __init__(self, db: Session, thread: Thread) -> None:
        self._db = db
        self._thread_id = thread.id
        self.head = thread.head
        # An unbroken run of events that ends at the head.
        self._recent: deque[Event] = deque(maxlen=_MAX_RECENT_EVENTS)
        self._head_moved = asyncio.Event()
        # Blocks of the log for subscribers who are further behind, by start position. Blocks start
        # at round numbers, so that subscribers with different cursors share them.
        self._blocks = LRUCache[LogPosition, list[Event]](_MAX_CACHED_BLOCKS)
        self._block_reads = SingleFlight[tuple[LogPosition, int], list[Event]]()

    def receive(self, event: Event) -> None:
        """Applies an event from pub/sub, which may be late, repeated, or follow a lost one."""
        if event.position == self.head or not self.head.leads_to(event.position):
            return
        if event.position.sequence > self.head.sequence + 1:
            self._recent.clear()
        self._recent.append(event)
        self._move_head(event.thread_id, event.position)

    def confirm(self, thread: Thread, head_before_read: LogPosition) -> None:
        """Adopts the head read from the database, unless later events arrived during the read."""
        if not (head_before_read.leads_to(thread.head) and thread.head.leads_to(self.head)):
            self._recent.clear()
            self._move_head(thread.id, thread.head)

    async def events_after(self, position: LogPosition) -> list[Event]:
        """Waits for the next events. If they cannot be replayed, one Resync replaces them."""
        events = await self._next_events(position)
        if any(event.kind is EventKind.RESYNC and not event.about for event in events):
            # The client will refetch the thread, and must not get an older cached response.
            await asyncio.sleep(CACHE_LAG_SECONDS)
        return events

    async def _next_events(self, position: LogPosition) -> list[Event]:
        while position == self.head:
            await self._head_moved.wait()
        head = self.head
        if position.leads_to(head):
            behind = head.sequence - position.sequence
            if behind <= len(self._recent):
                return list(self._recent)[-behind:]
            if logged := await self._replay(position, head):
                return logged
        return [Event(self._thread_id, head, EventKind.RESYNC)]

    async def _replay(self, position: LogPosition, head: LogPosition) -> list[Event]:
        """Reads the next events from the log. The list is empty if the first was trimmed."""
        start = position.at(position.sequence // _BLOCK_EVENTS * _BLOCK_EVENTS)
        block = self._blocks.get(start)
        if not block or block[-1].position.sequence <= position.sequence:
            through = min(start.sequence + _BLOCK_EVENTS, head.sequence)
            block = await self._block_reads.join(
                (start, through), partial(self._read_block, start, through)
            )
        by_sequence = {event.position.sequence: event for event in block}
        unbroken = takewhile(by_sequence.__contains__, count(position.sequence + 1))
        return [by_sequence[sequence] for sequence in unbroken]

    async def _read_block(self, start: LogPosition, through: int) -> list[Event]:
        block = self._blocks[start] = await event_log.between(
            self._db, self._thread_id, start, through
        )
        log.debug("Read %d events from the log", len(block))
        return block

    def _move_head(self, thread_id: int, head: LogPosition) -> None:
        self._thread_id, self.head = thread_id, head
        self._head_moved.set()
        self._head_moved.clear()
