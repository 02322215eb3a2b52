"""Serves the metrics on a port of their own, from threads of the command's first process."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from prometheus_client import CollectorRegistry, start_http_server

from app.domain.errors import SetupError
from app.metrics.probes import Probes
from app.metrics.totals import Totals
from app.settings import Settings, http_address

_LONGEST_REPORT = 2**16


class Exporter(NamedTuple):
    # Where processes send their reports. A worker can be handed it as it is spawned.
    inlet: socket.socket | None
    # For the command to print.
    banner: list[str]


@contextmanager
def exporting(settings: Settings) -> Iterator[Exporter]:
    """Does nothing without METRICS_PORT. The settings must have both URLs."""
    host, port = settings.metrics_host, settings.metrics_port
    if port is None:
        yield Exporter(None, [])
        return
    totals, registry = Totals(), CollectorRegistry()
    registry.register(totals)
    registry.register(Probes(settings))
    try:
        server, _ = start_http_server(port, host, registry)
    except OSError as error:
        raise SetupError(f"cannot serve metrics on {host}:{port}: {error.strerror}") from None
    inlet, sink = socket.socketpair(type=socket.SOCK_DGRAM)
    threading.Thread(target=_receive, args=(sink, totals), daemon=True).start()
    with server, inlet:
        try:
            yield Exporter(inlet, [f"Metrics: {http_address(host, server.server_port)}/metrics"])
        finally:
            server.shutdown()
            inlet.send(b"")


def _receive(sink: socket.socket, totals: Totals) -> None:
    with sink:
        while report := sink.recv(_LONGEST_REPORT):
            totals.add(report)
