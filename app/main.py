"""Wires one server process together."""

import asyncio
import gc
import multiprocessing
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from starlette.types import ASGIApp

from app.actions.services import open_services
from app.execution.engine import Engine
from app.jobs.schedule import running_jobs
from app.resolvers.roots import schema
from app.schema.context import Context
from app.settings import Settings
from app.web.routes import application

_STATEMENT_SECONDS = 30
# Enough that the objects of a page are mostly gone before a collection looks at them.
_ALLOCATIONS_PER_COLLECTION = 10_000


def create_app(settings: Settings) -> ASGIApp:
    """The settings must have both URLs and the secret, and the database must be migrated."""

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[dict[str, object]]:
        _end_with_parent()
        async with open_services(settings, _STATEMENT_SECONDS) as services, running_jobs(services):
            calm_the_collector()
            yield {
                "services": services,
                "engine": Engine(schema, services, partial(Context, services)),
            }

    return application(lifespan, settings)


def calm_the_collector() -> None:
    # What start-up made lives for good. Collections that walk it stall every request.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)


def _end_with_parent() -> None:
    """A worker would otherwise outlive a kill -9 of its supervisor, and keep the port."""
    if parent := multiprocessing.parent_process():
        loop = asyncio.get_running_loop()

        def stop() -> None:
            loop.remove_reader(parent.sentinel)
            signal.raise_signal(signal.SIGTERM)

        loop.add_reader(parent.sentinel, stop)
