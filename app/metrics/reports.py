"""Sends the exporter a datagram each second, with what this process has measured since the last."""

import asyncio
import logging
import os
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import orjson

from app.database.pool import Session
from app.domain.errors import Unavailable
from app.store import health
from app.tasks import in_background
from app.telemetry import meters

_INTERVAL_SECONDS = 1

log = logging.getLogger(__name__)


@asynccontextmanager
async def reporting(db: Session, exporter: socket.socket | None) -> AsyncIterator[None]:
    """Reports this process's metrics during the block. `exporter` is `Exporter.report_socket`."""
    if exporter is None:
        yield
        return
    async with in_background(_report_regularly(exporter), _sample_event_lag(db)):
        yield
    _send(exporter)


async def _report_regularly(exporter: socket.socket) -> None:
    while True:
        _send(exporter)
        await asyncio.sleep(_INTERVAL_SECONDS)


def _send(exporter: socket.socket) -> None:
    parts = [list(part.items()) for part in (meters.counts, meters.timings, meters.gauges)]
    # What cannot be sent now goes with the next report.
    with suppress(OSError):
        exporter.send(orjson.dumps([os.getpid(), *parts]), socket.MSG_DONTWAIT)
        meters.counts.clear()
        meters.timings.clear()


async def _sample_event_lag(db: Session) -> None:
    """Samples event lag by an event's age in the log, so no two machines' clocks are compared."""
    while True:
        await asyncio.sleep(_INTERVAL_SECONDS)
        if not meters.sent_events:
            continue
        event, sent_at = meters.sent_events.pop()
        try:
            with suppress(Unavailable):
                if (age := await health.age_of_event(db, event)) is not None:
                    meters.observe(("event_lag",), max(age - (time.monotonic() - sent_at), 0))
        except Exception:
            log.exception("Could not time an event")
