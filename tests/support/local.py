"""The app in the tests' own process, where its statements and its memory can be watched."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx
from starlette.types import Message, Receive, Scope, Send

from app.main import create_app
from app.settings import Settings
from tests.support.api import Api


@asynccontextmanager
async def in_process(**settings: Any) -> AsyncIterator[Api]:
    """Runs the app's lifespan, and yields a client that calls the app with no socket."""
    app = create_app(Settings(**settings))
    state: dict[str, object] = {}
    to_app, from_app = asyncio.Queue[Message](), asyncio.Queue[Message]()
    lifespan = asyncio.ensure_future(
        app({"type": "lifespan", "state": state}, to_app.get, from_app.put)
    )

    async def with_state(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "state": state}, receive, send)

    await to_app.put({"type": "lifespan.startup"})
    assert await from_app.get() == {"type": "lifespan.startup.complete"}
    try:
        async with httpx.AsyncClient(transport=httpx.ASGITransport(with_state)) as http:
            yield Api(http, "http://localhost/graphql")
    finally:
        await to_app.put({"type": "lifespan.shutdown"})
        await lifespan
