"""The app in the tests' own process, where its statements and its memory can be watched."""

import asyncio
from contextlib import asynccontextmanager

import httpx

from app.main import create_app
from app.settings import Settings
from tests.support.api import Api


@asynccontextmanager
async def in_process(**settings):
    app, state = create_app(Settings(**settings)), {}
    orders, reports = asyncio.Queue(), asyncio.Queue()
    lifespan = asyncio.create_task(
        app({"type": "lifespan", "state": state}, orders.get, reports.put)
    )

    async def with_state(scope, receive, send):
        await app(scope | {"state": state}, receive, send)

    await orders.put({"type": "lifespan.startup"})
    assert await reports.get() == {"type": "lifespan.startup.complete"}
    try:
        async with httpx.AsyncClient(transport=httpx.ASGITransport(with_state)) as http:
            yield Api(http, "http://localhost/graphql")
    finally:
        await orders.put({"type": "lifespan.shutdown"})
        await lifespan
