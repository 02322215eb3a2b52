"""Carries events between processes, and keeps a stream for each thread that has readers here."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial

import orjson
from broadcaster import Broadcast
from redis.asyncio import Redis

from app.database.pool import Database, retry_until_available
from app.domain.comments.records import Thread
from app.domain.errors import Unavailable
from app.domain.events import Event, EventKind, LogKey, LogPosition
from app.realtime.sharded import backend_for
from app.realtime.stream import Stream
from app.store.comments import threads
from app.tasks import stop

# The longest that a lost message, or a lost Redis, can delay an event.
_CONFIRM_SECONDS = 0.5

# A site's id, and one of its event logs.
LogId = tuple[int, LogKey]

log = logging.getLogger(__name__)


class Hub:
    def __init__(self, db: Database, redis: Redis) -> None:
        self._db = db
        self._backend = backend_for(redis)
        self._broadcast = Broadcast(backend=self._backend)
        self._streams: dict[LogId, Stream] = {}
        self._readers: Counter[LogId] = Counter()
        self._listeners: dict[LogId, asyncio.Task[None]] = {}

    @property
    def has_redis(self) -> bool:
        return bool(self._backend.is_connected)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._broadcast:
            confirming = asyncio.create_task(self._confirm_regularly())
            try:
                yield
            finally:
                await stop(confirming, *self._listeners.values())

    async def announce(self, events: Iterable[Event]) -> None:
        """Call after the events' transaction has committed."""
        for event in events:
            message = [event.thread_id, event.position.sequence, *event[2:]]
            await self._broadcast.publish(_channel(event.position), orjson.dumps(message).decode())

    async def events(self, key: LogId, after: LogPosition | None) -> AsyncGenerator[Event]:
        """Every event after a position, or from now on. Waits out a database that is away."""
        async with self.follow(key) as stream:
            position = after or stream.head
            while True:
                for event in await retry_until_available(partial(stream.events_after, position)):
                    yield event
                    position = event.position

    @asynccontextmanager
    async def follow(self, key: LogId) -> AsyncIterator[Stream]:
        """Yields the thread's stream, with a head no older than this call."""
        self._readers[key] += 1
        try:
            await retry_until_available(partial(self._confirm, [key]))
            yield self._streams[key]
        finally:
            self._readers[key] -= 1
            if not self._readers[key]:
                del self._readers[key]
                if self._streams.pop(key, None):
                    self._listeners.pop(key).cancel()

    async def _confirm_regularly(self) -> None:
        while True:
            await asyncio.sleep(_CONFIRM_SECONDS)
            try:
                with suppress(Unavailable):
                    await self._confirm(list(self._streams))
            except Exception:
                log.exception("Could not read the heads of live threads")

    async def _confirm(self, keys: Collection[LogId]) -> None:
        heads = {key: self._streams[key].head for key in keys if key in self._streams}
        found = await asyncio.gather(*(self._db.batched(threads.by_key, key) for key in keys))
        for key, thread in zip(keys, found, strict=True):
            if key in self._readers:
                self._update(key, thread, heads.get(key, thread.head))

    def _update(self, key: LogId, thread: Thread, head_when_asked: LogPosition) -> None:
        if stream := self._streams.get(key):
            channel = _channel(stream.head)
            stream.confirm(thread, head_when_asked)
            if _channel(stream.head) == channel:
                return
            self._listeners[key].cancel()
        else:
            stream = self._streams[key] = Stream(self._db, thread)
        self._listeners[key] = asyncio.create_task(self._listen(stream, stream.head))

    async def _listen(self, stream: Stream, start: LogPosition) -> None:
        """Always drains, because broadcaster's queues are unbounded."""
        async with self._broadcast.subscribe(_channel(start)) as subscriber:
            while True:
                message = (await subscriber.get()).message
                thread_id, sequence, kind, numbers, about = orjson.loads(message)
                stream.hear(
                    Event(thread_id, start.at(sequence), EventKind(kind), tuple(numbers), about)
                )


def _channel(position: LogPosition) -> str:
    # The epoch keeps apart two databases that share a Redis.
    return f"threadline:events:{position.epoch}:{position.thread_digest.hex()}"
