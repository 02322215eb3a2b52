"""One event to many sockets."""

import asyncio
import json
import struct
import time
from contextlib import AbstractAsyncContextManager
from statistics import median
from typing import NamedTuple, cast

from benchmarks import peers
from benchmarks.load import HOST, Call, data_of, fetch, send_all
from benchmarks.report import Report
from benchmarks.rig import Rig, Side
from benchmarks.workload import EVENTS, POST, VOTE, new_text, request

SOCKETS = 10_000
# Stock reads and renders once for each socket, and at full size runs out of database connections.
_STOCK_SOCKETS = 1_000
_EVENTS = 7
_MISSED, _ATTEMPTS = 20, 5
_HEAD = '{ thread(key: "live") { eventCursor } }'
_TEXT, _CLOSE, _PING, _PONG = 0x81, 0x88, 0x89, 0x8A
_HANDSHAKE = (
    f"GET /graphql HTTP/1.1\r\nHost: {HOST}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    "Sec-WebSocket-Protocol: graphql-transport-ws\r\n\r\n"
).encode()


class Audience:
    def __init__(self, size: int) -> None:
        self.size = size
        self.expect(b"nothing yet")

    def expect(self, text: bytes) -> None:
        self.text, self.waiting, self.has_all = text, self.size, asyncio.Event()

    def hear(self, message: bytes) -> None:
        if self.text in message:
            self.waiting -= 1
            if not self.waiting:
                self.has_all.set()


class Reader(asyncio.Protocol):
    """Just enough of a WebSocket client. A whole one would be slower than the servers."""

    def __init__(self, audience: Audience, token: str | None, after: str | None = None) -> None:
        self._audience, self._token, self._after = audience, token, after
        self._buffer, self._is_open = b"", False
        self.has_subscribed, self.is_turned_away = asyncio.Event(), asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(_HANDSHAKE)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if not self._is_open and b"\r\n\r\n" in self._buffer:
            self._is_open, self._buffer = True, self._buffer.partition(b"\r\n\r\n")[2]
            payload = {"authorization": f"Bearer {self._token}"} if self._token else {}
            self._send(_TEXT, json.dumps({"type": "connection_init", "payload": payload}).encode())
        while self._is_open and len(self._buffer) >= 4:
            kind, short, long = struct.unpack_from("!BBH", self._buffer)
            start, end = (4, 4 + long) if short == 126 else (2, 2 + short)
            if len(self._buffer) < end:
                break
            message, self._buffer = self._buffer[start:end], self._buffer[end:]
            self._handle(kind, message)

    def _handle(self, kind: int, message: bytes) -> None:
        if kind == _PING:
            self._send(_PONG, message)
        elif kind == _CLOSE:
            self.is_turned_away.set()
            self.transport.abort()
        elif self.has_subscribed.is_set():
            self._audience.hear(message)
        else:
            self._send(
                _TEXT,
                b'{"type":"subscribe","id":"1","payload":%b}'
                % request(EVENTS, key="live", after=self._after),
            )
            self.has_subscribed.set()

    def _send(self, kind: int, payload: bytes) -> None:
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else struct.pack("!BH", 0x80 | 126, size)
        # A mask of zeros leaves the payload as it is.
        self.transport.write(bytes([kind]) + length + bytes(4) + payload)


class FanOut(NamedTuple):
    cpu_ms: float
    last_reader_ms: float
    kb_per_socket: float


# Each write, and text that its event will have.
Causes = list[tuple[Call, str]]


def _posts(rig: Rig) -> Causes:
    texts = [new_text() for _ in range(_EVENTS)]
    return [(Call(request(POST, key="live", body=text), rig.tokens[0]), text) for text in texts]


async def _votes(rig: Rig) -> Causes:
    """On a comment that half of the signed-in readers voted on, so that their events differ."""
    author, *others = rig.tokens
    early, late = others[: len(others) // 2], others[-_EVENTS:]
    async with rig.threadline() as side:
        posted = await data_of(side.port, Call(request(POST, key="live", body="Vote"), author))
        vote = request(VOTE, id=posted["postComment"]["comment"]["id"], vote="UP")
        await send_all(side.port, (Call(vote, token) for token in early))
        await asyncio.sleep(2)
    return [
        (Call(vote, token), f'"score":{len(early) + n},') for n, token in enumerate(late, start=1)
    ]


async def _measure(
    rig: Rig, starting: AbstractAsyncContextManager[Side], size: int, causes: Causes
) -> FanOut:
    loop, audience, readers = asyncio.get_running_loop(), Audience(size), []

    async def join(number: int) -> None:
        reader = Reader(audience, rig.tokens[number // 2] if number % 2 else None)
        await loop.create_connection(lambda: reader, HOST, side.port)
        readers.append(reader)
        await reader.has_subscribed.wait()

    async def cause(call: Call, text: str) -> tuple[float, float]:
        audience.expect(text.encode())
        cpu, start = side.cpu_seconds, time.perf_counter()
        await fetch(side.port, call)
        await asyncio.wait_for(audience.has_all.wait(), 120)
        seconds = time.perf_counter() - start
        await asyncio.sleep(0.2)
        return (side.cpu_seconds - cpu) * 1000, seconds * 1000

    async with starting as side:
        memory = side.memory_kb
        try:
            for first in range(0, size, 100):
                await asyncio.gather(*map(join, range(first, first + 100)))
            await asyncio.sleep(2)
            events = [await cause(call, text) for call, text in causes]
            kb_per_socket = (side.memory_kb - memory) / size
        finally:
            for reader in readers:
                reader.transport.abort()
    cpu_ms, last_reader_ms = (median(each) * SOCKETS / size for each in zip(*events, strict=True))
    return FanOut(cpu_ms, last_reader_ms, kb_per_socket)


async def fan_out(rig: Rig, report: Report) -> None:
    page_file = rig.scratch / "page.json"
    sides = {
        "Threadline": (rig.threadline(), SOCKETS),
        "bare": (peers.bare(page_file), SOCKETS),
        "Mercurius": (peers.mercurius(page_file, rig.scratch / "votes.json"), SOCKETS),
        f"stock, scaled from {_STOCK_SOCKETS:,}": (rig.stock(), _STOCK_SOCKETS),
    }
    results = []
    for name, (starting, size) in sides.items():
        results.append(result := await _measure(rig, starting, size, _posts(rig)))
        figure = "{:,.0f} ms of CPU, last reader at {:,.0f} ms, {:.0f} KB a socket".format(*result)
        report.figure(f"One event to {SOCKETS:,} sockets", name, figure)
    counts = await _measure(rig, rig.threadline(), SOCKETS, await _votes(rig))
    report.figure("The same for a count event", "Threadline", f"{counts.cpu_ms:,.0f} ms of CPU")
    ours, bare, mercurius, stock = results
    report.ratio("CPU for an event / stock", ours.cpu_ms / stock.cpu_ms, "≤", 0.2)
    report.ratio("CPU for an event / Mercurius", ours.cpu_ms / mercurius.cpu_ms, "<", 1)
    report.ratio("CPU for an event / bare send loop", ours.cpu_ms / bare.cpu_ms)
    report.ratio("KB a socket", ours.kb_per_socket, "≤", 40)


async def reconnection(rig: Rig, report: Report) -> None:
    """A new process meets all the readers at once, each up to 20 events behind."""
    loop, audience, readers = asyncio.get_running_loop(), Audience(SOCKETS), []
    async with rig.threadline() as side:
        cursors = []
        for _ in range(_MISSED):
            head = await data_of(side.port, Call(request(_HEAD), rig.tokens[0]))
            cursors.append(head["thread"]["eventCursor"])
            await fetch(
                side.port, Call(request(POST, key="live", body=(text := new_text())), rig.tokens[0])
            )
    audience.expect(text.encode())

    async def come_back(number: int) -> None:
        token = rig.tokens[number // 2] if number % 2 else None
        for _ in range(_ATTEMPTS):
            readers.append(reader := Reader(audience, token, cursors[number // 2 % _MISSED]))
            await loop.create_connection(lambda reader=reader: reader, HOST, side.port)
            await reader.is_turned_away.wait()
            await asyncio.sleep(1)

    async with rig.threadline(log_level="debug") as side:
        cpu, start = side.cpu_seconds, time.perf_counter()
        coming = [asyncio.create_task(come_back(number)) for number in range(SOCKETS)]
        try:
            await asyncio.wait_for(audience.has_all.wait(), 120)
            seconds, cpu = time.perf_counter() - start, side.cpu_seconds - cpu
        finally:
            for task in coming:
                task.cancel()
            for reader in readers:
                reader.transport.abort()
        log = side.log.read_text()
    reads, renderings = log.count("events from the log"), log.count("Rendered an event")
    figure = f"all caught up in {seconds:.1f} s, {cpu:.1f} s of CPU, {renderings} renderings"
    figure += f", {len(readers) - SOCKETS:,} retries"
    report.figure(f"{SOCKETS:,} sockets reconnect at once", "Threadline", figure)
    report.ratio(f"Reads of the log for {SOCKETS:,} sockets that reconnect", reads, "≤", 2)
