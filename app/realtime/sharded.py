"""The backend for a cluster, where a channel lives on the shard that owns its slot.

Nothing here follows a redirection or a failover step by step. Each node's confirmed channels are
compared with those that it should have, and while any differ, the slots are looked up again.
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
from app.realtime.backend import QUIET_SECONDS, RETRY_SECONDS, ReconnectingRedis
from app.tasks import reraising_cancellation


def backend_for(redis: Redis) -> ReconnectingRedis:
    return ShardedRedis(redis) if isinstance(redis, Cluster) else ReconnectingRedis(redis)


class ShardedRedis(ReconnectingRedis):
    _PUBLISH = "SPUBLISH"

    def __init__(self, redis: Redis) -> None:
        super().__init__(redis)
        self._cluster = cast(Cluster, redis)
        self._links: dict[ClusterNode, _Link] = {}
        self._slots: dict[str, int] = {}

    async def subscribe(self, group: str) -> None:
        self._slots[group] = self._cluster.keyslot(group)
        self._channels_changed.set()

    async def unsubscribe(self, group: str) -> None:
        self._slots.pop(group, None)
        self._channels_changed.set()

    async def _listen(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch())
            while True:
                self._channels_changed.clear()
                self._route(tasks)
                await _briefly(self._channels_changed)

    def _route(self, tasks: asyncio.TaskGroup) -> None:
        """Every primary has a link, even without channels, so that its loss is noticed."""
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
                self._links[node] = _Link(connection, self._received.put_nowait, tasks)
            self._links[node].want(wanted[node])

    async def _watch(self) -> None:
        while True:
            links = list(self._links.values())
            failure = next((link.failure for link in links if link.failure), None)
            if failure or not links or any(link.is_misled for link in links):
                for link in links:
                    link.is_misled = False
                try:
                    await self._cluster.find_slots()
                except REDIS_ERRORS as error:
                    failure = error
                self._channels_changed.set()
            if failure:
                self._note_failure(failure)
            elif links and all(link.has_answered for link in links):
                self.is_connected = True
            await asyncio.sleep(RETRY_SECONDS)


class _Link:
    """The subscriptions on one node."""

    def __init__(
        self, connection: Connection, deliver: Callable[[Event], None], tasks: asyncio.TaskGroup
    ) -> None:
        self._connection = connection
        self._deliver = deliver
        self._wanted: set[str] = set()
        self._confirmed: set[str] = set()
        self._changed = asyncio.Event()
        self.has_answered = False
        # Why the node does not answer.
        self.failure: Exception | None = None
        # Whether it has refused a channel, which it does once the slot is another's.
        self.is_misled = False
        self.task = tasks.create_task(self._run())

    def want(self, channels: set[str]) -> None:
        if channels != self._wanted:
            self._wanted = channels
            self._changed.set()

    async def _run(self) -> None:
        while True:
            try:
                with reraising_cancellation():
                    await self._connection.connect()  # type: ignore[no-untyped-call]
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._ask())
                    tasks.create_task(self._receive())
            except* REDIS_ERRORS as failure:
                self.failure = failure.exceptions[0]
            finally:
                self._confirmed.clear()
                await self._connection.disconnect(nowait=True)
            await asyncio.sleep(RETRY_SECONDS)

    async def _ask(self) -> None:
        while True:
            self._changed.clear()
            # One at a time, because a command's channels must share a slot.
            commands = [
                *(("SSUBSCRIBE", channel) for channel in self._wanted - self._confirmed),
                *(("SUNSUBSCRIBE", channel) for channel in self._confirmed - self._wanted),
            ]
            packed = self._connection.pack_commands([*commands, ("PING",)])
            with reraising_cancellation():
                await self._connection.send_packed_command(packed, check_health=False)
            await _briefly(self._changed)

    async def _receive(self) -> None:
        while True:
            try:
                async with asyncio.timeout(QUIET_SECONDS):
                    reply = await self._connection.read_response(timeout=math.inf)
            except ResponseError:
                self.is_misled = True
                continue
            except TimeoutError:
                raise TimeoutError("no reply to a ping") from None
            self.has_answered, self.failure = True, None
            match reply:
                case [b"smessage", channel, message]:
                    self._deliver(Event(channel.decode(), message))
                case [b"ssubscribe", channel, _]:
                    self._confirmed.add(channel.decode())
                # Also unasked, when the slot has left.
                case [b"sunsubscribe", channel, _]:
                    self._confirmed.discard(channel.decode())


async def _briefly(event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(RETRY_SECONDS):
            await event.wait()
