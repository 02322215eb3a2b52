"""uvicorn's protocols, changed where a reader who has stopped reading would hold them up.

ASGI cannot do this: its `send` waits for such a reader for ever, even to send a close frame.
"""

import asyncio
import socket
import struct
from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import Any, cast

from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import State

_SOCKET = "threadline.socket"
_ENDLESS = "threadline.endless"
# How long a reader has to work through what is buffered and reach the close frame.
_FAREWELL_SECONDS = 30
# How long a client who has stopped sending, or reading, may hold up a shutdown.
_STRAGGLER_SECONDS = 7
_FINAL_TEXT = 0x81
_ACCEPTED_AT_ONCE = 256


class Close(IntEnum):
    """The `graphql-ws` client reconnects after 1012, 1013, 4403 and 4408."""

    NORMAL = 1000
    TOO_SLOW = 1013
    TRY_LATER = TOO_SLOW
    BAD_MESSAGE = 4400
    NOT_INITIALISED = 4401
    BAD_TOKEN = 4403
    UNKNOWN_PROTOCOL = 4406
    NO_GREETING = 4408
    DUPLICATE_ID = 4409
    GREETED_TWICE = 4429


def text_frame(*pieces: bytes) -> bytes:
    """RFC 6455, section 5.2. The library's serialiser is too slow to run for every reader."""
    length = sum(map(len, pieces))
    if length < 126:
        header = struct.pack("!BB", _FINAL_TEXT, length)
    elif length < 2**16:
        header = struct.pack("!BBH", _FINAL_TEXT, 126, length)
    else:
        header = struct.pack("!BBQ", _FINAL_TEXT, 127, length)
    return b"".join((header, *pieces))


class Socket(WebSocketsSansIOProtocol):
    @staticmethod
    def of(scope: Scope) -> "Socket":
        return cast(Socket, scope[_SOCKET])

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            cast(Any, self.scope)[_SOCKET] = self

    @property
    def is_open(self) -> bool:
        return self.conn.state is State.OPEN and not self.transport.is_closing()

    def offer(self, frames: bytes) -> bool:
        """Writes unless the transport's write buffer, which is the socket's queue, is full."""
        if not self.writable.is_set():
            return False
        if self.is_open:
            self.transport.write(frames)
        return True

    async def send_frames(self, frames: bytes, patience: float) -> None:
        """Writes, and waits until there is room again."""
        try:
            while not self.offer(frames):
                await self._room_within(patience)
            if not self.writable.is_set():
                await self._room_within(patience)
        except TimeoutError:
            self.hang_up(Close.TOO_SLOW, "Too slow")

    async def _room_within(self, seconds: float) -> None:
        async with asyncio.timeout(seconds):
            await self.writable.wait()

    def hang_up(self, code: Close, reason: str) -> None:
        if not self.is_open:
            return
        self.stop_keepalive()
        self.conn.send_close(code, reason)
        self.transport.writelines(self.conn.data_to_send())
        self.close_sent = True
        self.close_timer = self.loop.call_later(_FAREWELL_SECONDS, self.transport.abort)
        self.queue.put_nowait({"type": "websocket.disconnect", "code": code, "reason": reason})

    def keepalive_timeout(self) -> None:
        # uvicorn would close with 1011, on which clients give up for good.
        self.hang_up(Close.TOO_SLOW, "No answer to a ping")

    def shutdown(self) -> None:
        if not self.transport.is_closing():
            super().shutdown()
        if self.transport.get_write_buffer_size():
            self.transport.abort()


class Http(HttpToolsProtocol):
    @staticmethod
    def mark_endless(scope: Scope) -> None:
        scope[_ENDLESS] = True

    def shutdown(self) -> None:
        if self.cycle and _ENDLESS in self.cycle.scope:
            self.transport.abort()
        else:
            super().shutdown()
            self.loop.call_later(_STRAGGLER_SECONDS, self.transport.abort)


class AcceptingHttp(Http):
    """Also accepts the connections that wait behind its own.

    libuv takes one in each turn of the loop. In a busy process the others would queue in the
    kernel for many seconds, where nothing can serve or refuse them.
    """

    def __init__(self, listener: socket.socket, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._listener = listener
        self._new_protocol = partial(Http, **arguments)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # Until none is waiting, the listener has been closed, or the files have run out.
        with suppress(OSError):
            for _ in range(_ACCEPTED_AT_ONCE):
                task = self.loop.create_task(self._adopt(self._listener.accept()[0]))
                self.tasks.add(task)
                task.add_done_callback(self.tasks.discard)

    async def _adopt(self, connection: socket.socket) -> None:
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await self.loop.connect_accepted_socket(self._new_protocol, connection)
        except OSError:
            connection.close()
