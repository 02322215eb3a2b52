"""Carries events between processes, and has a stream for each event log that is followed here."""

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

# How often heads are polled, and so the longest that a lost message or Redis can delay an event.
_CONFIRM_SECONDS = 0.5

# A site's id, and one of its event logs.
LogId = tuple[int, LogKey]

log = logging.getLogger(__name__)


class Hub:
    """Publishes events through Redis, and feeds those that it hears to this process's streams.

    Pub/sub can lose messages, so the hub also polls the database for each followed log's head.
    """

    def __init__(self, db: Database, redis: Redis) -> None:
        self._db = db
        self._backend = backend_for(redis)
        self._broadcast = Broadcast(backend=self._backend)
        self._streams: dict[LogId, Stream] = {}
        # How many `follow` blocks are open for each log. Its stream ends with the last.
        self._follower_counts: Counter[LogId] = Counter()
        self._listeners: dict[LogId, asyncio.Task[None]] = {}

    @property
    def has_redis(self) -> bool:
        return bool(self._backend.is_connected)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Connects to pub/sub and polls the heads, for as long as the block lasts."""
        async with self._broadcast:
            polling = asyncio.create_task(self._poll_heads())
            try:
                yield
            finally:
                await stop(polling, *self._listeners.values())

    async def announce(self, events: Iterable[Event]) -> None:
        """Publishes events to every process. Their transaction must have committed."""
        for event in events:
            message = [event.thread_id, event.position.sequence, *event[2:]]
            await self._broadcast.publish(_channel(event.position), orjson.dumps(message).decode())

    async def events(self, log_id: LogId, after: LogPosition | None) -> AsyncGenerator[Event]:
        """Yields every event after a position, or from now on. Retries while unavailable."""
        async with self.follow(log_id) as stream:
            position = after or stream.head
            while True:
                for event in await retry_until_available(partial(stream.events_after, position)):
                    yield event
                    position = event.position

    @asynccontextmanager
    async def follow(self, log_id: LogId) -> AsyncIterator[Stream]:
        """Yields the log's shared stream, with a head no older than this call."""
        self._follower_counts[log_id] += 1
        try:
            await retry_until_available(partial(self._confirm_heads, [log_id]))
            yield self._streams[log_id]
        finally:
            self._follower_counts[log_id] -= 1
            if not self._follower_counts[log_id]:
                del self._follower_counts[log_id]
                if self._streams.pop(log_id, None):
                    self._listeners.pop(log_id).cancel()

    async def _poll_heads(self) -> None:
        while True:
            await asyncio.sleep(_CONFIRM_SECONDS)
            try:
                with suppress(Unavailable):
                    await self._confirm_heads(list(self._streams))
            except Exception:
                log.exception("Could not read the heads of live threads")

    async def _confirm_heads(self, log_ids: Collection[LogId]) -> None:
        """Reads these logs' heads from the database, and updates their streams."""
        heads = {
            log_id: self._streams[log_id].head for log_id in log_ids if log_id in self._streams
        }
        found = await asyncio.gather(
            *(self._db.batched(threads.by_key, log_id) for log_id in log_ids)
        )
        for log_id, thread in zip(log_ids, found, strict=True):
            if log_id in self._follower_counts:
                self._update_stream(log_id, thread, heads.get(log_id, thread.head))

    def _update_stream(self, log_id: LogId, thread: Thread, head_before_read: LogPosition) -> None:
        """Creates or confirms a log's stream, and listens on its channel if that is new."""
        if stream := self._streams.get(log_id):
            channel = _channel(stream.head)
            stream.confirm(thread, head_before_read)
            if _channel(stream.head) == channel:
                return
            self._listeners[log_id].cancel()
        else:
            stream = self._streams[log_id] = Stream(self._db, thread)
        self._listeners[log_id] = asyncio.create_task(self._listen(stream, stream.head))

    async def _listen(self, stream: Stream, start: LogPosition) -> None:
        """Passes messages to the stream without waiting, as broadcaster's queues are unbounded."""
        async with self._broadcast.subscribe(_channel(start)) as subscriber:
            while True:
                message = (await subscriber.get()).message
                thread_id, sequence, kind, numbers, about = orjson.loads(message)
                stream.receive(
                    Event(thread_id, start.at(sequence), EventKind(kind), tuple(numbers), about)
                )


def _channel(position: LogPosition) -> str:
    # The epoch keeps apart two databases that share a Redis.
    return f"threadline:events:{position.epoch}:{position.thread_digest.hex()}"
