"""`threadline worker`"""

import asyncio
import signal
from argparse import Namespace

import uvloop

from app.cli.environment import check_jobs, prepared
from app.main import work
from app.metrics.exporter import Exporter, exporting
from app.settings import Settings


def run(settings: Settings, arguments: Namespace) -> None:
    # So that it can share its environment with servers that leave the jobs to it.
    settings = settings.model_copy(update={"jobs": True})
    check_jobs(settings)
    with prepared(settings) as ready, exporting(ready) as metrics:
        uvloop.run(_work_until_told(ready, metrics))


async def _work_until_told(settings: Settings, metrics: Exporter) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    print("Threadline is running its jobs", *metrics.banner, sep="\n", flush=True)
    await work(settings, stopped, metrics.inlet)
