"""Live readers that follow the rules of docs/api.md."""

import asyncio
import json
from contextlib import suppress
from random import Random

import websockets

from app.domain.events import CACHE_LAG_SECONDS
from chaos.client import Client, Unavailable, data_of
from chaos.report import Report
from tests.support.api import Api, Json
from tests.support.live import EVENTS, MODERN, Mirror

THREAD = "title url commentCount locked slowModeSeconds"
_WITH_OWN_VOTE = EVENTS.replace("comments { ...Public }", "comments { ...Public viewerVote }")
# The close codes that allow a reconnect. None stands for a connection cut with no close frame.
_RECONNECT_AFTER = (None, 1012, 1013)


async def read_thread(client: Api, key: str) -> Mirror:
    thread = await client.thread(key, THREAD)
    sizes = {"first": 500, "replies": 500, "depth": 20, "limit": 500}
    return Mirror(thread, await client.whole_tree(key, sort="OLD", **sizes))


class Subscriber:
    """Keeps a mirror of one thread up to date from its events, and reconnects after a fault."""

    def __init__(
        self,
        client: Client,
        key: str,
        rng: Random,
        report: Report,
        foreign_cursor: str | None = None,
    ) -> None:
        """Given another thread's cursor, it sometimes resumes from that, to provoke a Resync."""
        self._client, self._rng, self._report = client, rng, report
        self._foreign_cursor = foreign_cursor
        self.key = key
        self.mirror = Mirror(None, [])
        self._cursor: str | None = None

    async def load(self) -> None:
        self._cursor = await self._client.cursor(self.key)
        # Reading takes several requests, and none may get a cached response older than the cursor.
        await asyncio.sleep(CACHE_LAG_SECONDS)
        self.mirror = await read_thread(self._client, self.key)

    async def follow(self) -> None:
        while True:
            try:
                with suppress(Unavailable, OSError, websockets.InvalidMessage):
                    await self._connect()
            except websockets.ConnectionClosed as closed:
                if (closed.rcvd and closed.rcvd.code) not in _RECONNECT_AFTER:
                    self._report.violation(f"A socket was closed for good: {closed}")
            await asyncio.sleep(self._rng.uniform(0.1, 1))

    async def _connect(self) -> None:
        url = self._client.any_url().replace("http", "ws", 1)
        async with websockets.connect(
            url,
            subprotocols=[websockets.Subprotocol(MODERN)],
            max_size=None,
            max_queue=None,
            ping_interval=None,
            proxy=None,
        ) as socket:
            greeting = {"type": "connection_init", "payload": self._client.headers}
            await socket.send(json.dumps(greeting))
            assert json.loads(await socket.recv())["type"] == "connection_ack"
            if self._foreign_cursor and self._rng.random() < 0.5:
                self._cursor = self._foreign_cursor
            variables = {"key": self.key, "after": self._cursor}
            query = _WITH_OWN_VOTE if self._client.bearer else EVENTS
            request = {"query": query, "variables": variables}
            await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": request}))
            self._report.counts["connections"] += 1
            while True:
                await self._handle(json.loads(await socket.recv()))

    async def _handle(self, message: Json) -> None:
        payload = message["payload"]
        event = data_of(payload if message["type"] == "next" else {"errors": payload})
        event = event["threadEvents"]
        if event["type"] == "Resync":
            if self._cursor != self._foreign_cursor:
                self._report.violation("A Resync came for a cursor that could be replayed")
            self.mirror = await read_thread(self._client, self.key)
            self._report.counts["resyncs"] += 1
        else:
            for comment in event.get("comments", []):
                comment.pop("viewerVote", None)
            self.mirror.apply(event)
            self._report.counts["events"] += 1
        self._cursor = event["cursor"]
