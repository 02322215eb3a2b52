"""A Redis backend for broadcaster that reconnects. The stock one dies when Redis restarts.

No call waits for Redis, and a message that cannot be sent is dropped. The event log still has the
event, and the hub finds it there when it next polls the logs' heads.
"""

import asyncio
import logging
from contextlib import suppress

from broadcaster import BroadcastBackend, Event
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from app.database.redis import REDIS_ERRORS
from app.tasks import reraising_cancellation, stop

RETRY_SECONDS = 0.5
IDLE_TIMEOUT_SECONDS = 5
_DRAIN_SECONDS = 1
_MAX_UNSENT = 10_000

log = logging.getLogger(__name__)


class ReconnectingRedis(BroadcastBackend):
    _PUBLISH = "PUBLISH"

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._channels: set[str] = set()
        self._channels_changed = asyncio.Event()
        self._received: asyncio.Queue[Event] = asyncio.Queue()
        self._unsent: asyncio.Queue[Event] = asyncio.Queue(_MAX_UNSENT)
        self._tasks: list[asyncio.Task[None]] = []
        # None until the first attempt to connect has succeeded or failed.
        self.is_connected: bool | None = None

    async def connect(self) -> None:
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._send())]

    async def disconnect(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._unsent.join(), _DRAIN_SECONDS)
        await stop(*self._tasks)

    # `subscribe` and `unsubscribe` must not yield, or Broadcast loses concurrent subscribers.
    async def subscribe(self, group: str) -> None:
        self._channels.add(group)
        self._channels_changed.set()

    async def unsubscribe(self, group: str) -> None:
        self._channels.discard(group)
        self._channels_changed.set()

    async def publish(self, channel: str, message: str) -> None:
        with suppress(asyncio.QueueFull):
            self._unsent.put_nowait(Event(channel, message))

    async def next_published(self) -> Event:
        return await self._received.get()

    async def _send(self) -> None:
        while True:
            batch = [await self._unsent.get()]
            batch += [self._unsent.get_nowait() for _ in range(self._unsent.qsize())]
            with suppress(*REDIS_ERRORS):
                async with self._redis.pipeline(transaction=False) as pipeline:
                    for event in batch:
                        pipeline.execute_command(self._PUBLISH, event.channel, event.message)
                    await pipeline.execute()
            for _ in batch:
                self._unsent.task_done()

    async def _listen(self) -> None:
        while True:
            try:
                async with self._redis.pubsub() as pubsub:
                    await pubsub.ping()
                    async with asyncio.TaskGroup() as tasks:
                        tasks.create_task(self._sync_subscriptions(pubsub))
                        tasks.create_task(self._receive(pubsub))
            except* REDIS_ERRORS as failure:
                self._note_failure(failure.exceptions[0])
            await asyncio.sleep(RETRY_SECONDS)

    def _note_failure(self, reason: Exception) -> None:
        if self.is_connected is not False:
            log.warning("Redis is not answering; going on without it: %s", reason)
        self.is_connected = False

    async def _sync_subscriptions(self, pubsub: PubSub) -> None:
        """Keeps the connection's subscriptions equal to the wanted channels."""
        subscribed: set[str] = set()
        while True:
            self._channels_changed.clear()
            wanted = set(self._channels)
            with reraising_cancellation():
                if added := wanted - subscribed:
                    await pubsub.subscribe(*added)
                if dropped := subscribed - wanted:
                    await pubsub.unsubscribe(*dropped)
            subscribed = wanted
            await self._channels_changed.wait()

    async def _receive(self, pubsub: PubSub) -> None:
        awaits_pong = False
        while True:
            if message := await pubsub.get_message(timeout=IDLE_TIMEOUT_SECONDS):
                self.is_connected, awaits_pong = True, False
                if message["type"] == "message":
                    self._received.put_nowait(Event(message["channel"].decode(), message["data"]))
            elif awaits_pong:
                raise TimeoutError("no reply to a ping")
            else:
                with reraising_cancellation():
                    await pubsub.ping()
                awaits_pong = True
