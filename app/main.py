"""Wires one server process together."""

import asyncio
import multiprocessing
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from starlette.routing import Router

from app.actions.services import open_services
from app.execution.engine import Engine
from app.jobs.schedule import running_jobs
from app.resolvers.roots import schema
from app.schema.context import Context
from app.settings import Settings
from app.web.routes import routes

_STATEMENT_SECONDS = 30


def create_app(settings: Settings) -> Router:
    """The settings must have both URLs and the secret, and the database must be migrated."""

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[dict[str, object]]:
        _end_with_parent()
        async with open_services(settings, _STATEMENT_SECONDS) as services, running_jobs(services):
            yield {
                "services": services,
                "engine": Engine(schema, services, partial(Context, services)),
            }

    # A bare router: Starlette's middleware would cost much of what a kept page does.
    return Router(routes(), lifespan=lifespan)


def _end_with_parent() -> None:
    """A worker would otherwise outlive a kill -9 of its supervisor, and keep the port."""
    if parent := multiprocessing.parent_process():
        loop = asyncio.get_running_loop()

        def stop() -> None:
            loop.remove_reader(parent.sentinel)
            signal.raise_signal(signal.SIGTERM)

        loop.add_reader(parent.sentinel, stop)
