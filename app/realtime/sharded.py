"""The pub/sub backend for Redis Cluster, where a channel lives on the shard that owns its slot.

Nothing here follows a redirection or a failover step by step. Each node's confirmed channels are
compared with the channels that it should have, and while any differ, the slots are looked up again.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from broadcaster import Event
from redis.asyncio import Connection, Redis
from redis.asyncio.cluster import ClusterNode
from redis.exceptions import ResponseError

from app.database.redis import REDIS_ERRORS
from app.database.redis_cluster import Cluster
from app.realtime.backend import IDLE_TIMEOUT_SECONDS, RETRY_SECONDS, ReconnectingRedis
from app.tasks import reraising_cancellation


def backend_for(redis: Redis) -> ReconnectingRedis:
    return ShardedRedis(redis) if isinstance(redis, Cluster) else ReconnectingRedis(redis)


class ShardedRedis(ReconnectingRedis):
    _PUBLISH = "SPUBLISH"

    def __init__(self, redis: Redis) -> None:
        super().__init__(redis)
        self._cluster = cast(Cluster, redis)
        self._links: dict[ClusterNode, _NodeLink] = {}
        self._slots: dict[str, int] = {}

    async def subscribe(self, group: str) -> None:
        self._slots[group] = self._cluster.keyslot(group)
        self._channels_changed.set()

    async def unsubscribe(self, group: str) -> None:
        self._slots.pop(group, None)
        self._channels_changed.set()

    async def _listen(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._monitor())
            while True:
                self._channels_changed.clear()
                self._route(tasks)
                await _wait_briefly(self._channels_changed)

    def _route(self, tasks: asyncio.TaskGroup) -> None:
        """Assigns channels to nodes. Every primary gets a link, so that its loss is noticed."""
        if not (primaries := self._cluster.get_primaries()):
            return
        wanted: dict[ClusterNode, set[str]] = defaultdict(set)
        for channel, slot in self._slots.items():
            wanted[self._cluster.owner_of(slot)].add(channel)
        nodes = {*primaries, *wanted}
        for node in self._links.keys() - nodes:
            self._links.pop(node).task.cancel()
        for node in nodes:
            if node not in self._links:
                connection = self._cluster.connection_to(node)
                self._links[node] = _NodeLink(connection, self._received.put_nowait, tasks)
            self._links[node].set_channels(wanted[node])

    async def _monitor(self) -> None:
        """Tracks whether the cluster is up, and looks up the slots again if a link fails."""
        while True:
            links = list(self._links.values())
            failure = next((link.failure for link in links if link.failure), None)
            if failure or not links or any(link.was_redirected for link in links):
                for link in links:
                    link.was_redirected = False
                try:
                    await self._cluster.find_slots()
                except REDIS_ERRORS as error:
                    failure = error
                self._channels_changed.set()
            if failure:
                self._note_failure(failure)
            elif links and all(link.has_responded for link in links):
                self.is_connected = True
            await asyncio.sleep(RETRY_SECONDS)


class _NodeLink:
    """The connection to one node, and the subscriptions on it."""

    def __init__(
        self, connection: Connection, deliver: Callable[[Event], None], tasks: asyncio.TaskGroup
    ) -> None:
        self._connection = connection
        self._deliver = deliver
        self._wanted: set[str] = set()
        self._confirmed: set[str] = set()
        self._changed = asyncio.Event()
        self.has_responded = False
        # The error that broke the connection, until the node responds again.
        self.failure: Exception | None = None
        # Whether the node has refused a channel, which it does once another node owns the slot.
        self.was_redirected = False
        self.task = tasks.create_task(self._run())

    def set_channels(self, channels: set[str]) -> None:
        if channels != self._wanted:
            self._wanted = channels
            self._changed.set()

    async def _run(self) -> None:
        while True:
            try:
                with reraising_cancellation():
                    await self._connection.connect()  # type: ignore[no-untyped-call]
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._sync_subscriptions())
                    tasks.create_task(self._receive())
            except* REDIS_ERRORS as failure:
                self.failure = failure.exceptions[0]
            finally:
                self._confirmed.clear()
                await self._connection.disconnect(nowait=True)
            await asyncio.sleep(RETRY_SECONDS)

    async def _sync_subscriptions(self) -> None:
        while True:
            self._changed.clear()
            # One command for each channel, because a command's channels must share a slot.
            commands = [
                *(("SSUBSCRIBE", channel) for channel in self._wanted - self._confirmed),
                *(("SUNSUBSCRIBE", channel) for channel in self._confirmed - self._wanted),
            ]
            packed = self._connection.pack_commands([*commands, ("PING",)])
            with reraising_cancellation():
                await self._connection.send_packed_command(packed, check_health=False)
            await _wait_briefly(self._changed)

    async def _receive(self) -> None:
        while True:
            try:
                async with asyncio.timeout(IDLE_TIMEOUT_SECONDS):
                    reply = await self._connection.read_response(timeout=math.inf)
            except ResponseError:
                self.was_redirected = True
                continue
            except TimeoutError:
                raise TimeoutError("no reply to a ping") from None
            self.has_responded, self.failure = True, None
            match reply:
                case [b"smessage", channel, message]:
                    self._deliver(Event(channel.decode(), message))
                case [b"ssubscribe", channel, _]:
                    self._confirmed.add(channel.decode())
                # The node also sends this unasked, when the slot has moved away.
                case [b"sunsubscribe", channel, _]:
                    self._confirmed.discard(channel.decode())


async def _wait_briefly(event: asyncio.Event) -> None:
    """Waits for the event, but for at most RETRY_SECONDS."""
    with suppress(TimeoutError):
        async with asyncio.timeout(RETRY_SECONDS):
            await event.wait()
