"""`threadline worker`: runs the background jobs without the API."""

import asyncio
import signal
from argparse import Namespace

import uvloop

from app.cli.environment import check_job_settings, prepared
from app.main import work
from app.metrics.exporter import Exporter, exporting
from app.settings import Settings


def run(settings: Settings, arguments: Namespace) -> None:
    # Ignore JOBS=off, so that a worker can share its environment with the servers that set it.
    settings = settings.model_copy(update={"jobs": True})
    check_job_settings(settings)
    with prepared(settings) as ready, exporting(ready) as metrics:
        uvloop.run(_work_until_signalled(ready, metrics))


async def _work_until_signalled(settings: Settings, metrics: Exporter) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    print("Threadline is running its jobs", *metrics.banner, sep="\n", flush=True)
    await work(settings, stopped, metrics.report_socket)
