"""GraphQL over server-sent events, one connection for each operation (`graphql-sse`)."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from app.actions.services import Caller
from app.execution.answers import Refusal
from app.execution.documents import Operation
from app.execution.engine import Engine
from app.web.protocols import Http

EVENT_STREAM = "text/event-stream"

_HEADERS = {"cache-control": "no-store", "x-accel-buffering": "no"}
_COMPLETE = b"event: complete\ndata:\n\n"
_HEARTBEAT = b":\n\n"
# Under the idle timeout of common proxies.
_HEARTBEAT_SECONDS = 15

_Write = Callable[[bytes], Awaitable[None]]


def one_result(body: bytes) -> Response:
    return Response(_next(body) + _COMPLETE, headers=_HEADERS, media_type=EVENT_STREAM)


class EventStream(Response):
    """Ends without `complete` for a slow reader or an expired token, so that clients reconnect."""

    media_type = EVENT_STREAM

    def __init__(
        self, engine: Engine, operation: Operation, caller: Caller, patience: float
    ) -> None:
        self.status_code = 200
        self.init_headers(_HEADERS)
        self._updates = engine.subscribe(operation, caller)
        self._lifetime = caller.viewer.expires_at - time.time() if caller.viewer else None
        self._patience = patience

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(chunk: bytes) -> None:
            async with asyncio.timeout(self._patience):
                await send({"type": "http.response.body", "body": chunk, "more_body": True})

        Http.mark_endless(scope)
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        work = (self._relay(write), _beat(write), _until_disconnected(receive))
        tasks = [asyncio.create_task(coroutine) for coroutine in work]
        try:
            await asyncio.wait(tasks, timeout=self._lifetime, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.gather(*tasks, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception) and not isinstance(outcome, TimeoutError):
                raise outcome
        await send({"type": "http.response.body"})

    async def _relay(self, write: _Write) -> None:
        try:
            async with aclosing(self._updates):
                async for body in self._updates:
                    await write(_next(body))
        except Refusal as refusal:
            await write(_next(refusal.body) + _COMPLETE)


def _next(body: bytes) -> bytes:
    return b"event: next\ndata: %b\n\n" % body


async def _beat(write: _Write) -> None:
    while True:
        await write(_HEARTBEAT)
        await asyncio.sleep(_HEARTBEAT_SECONDS)


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
