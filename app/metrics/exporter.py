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

_MAX_REPORT_BYTES = 2**16


class Exporter(NamedTuple):
    """The running exporter, as the command that started it sees it."""

    # The socket to which processes send their reports. A worker can be handed it as it is spawned.
    report_socket: socket.socket | None
    # Lines for the command to print as it starts.
    banner: list[str]


@contextmanager
def exporting(settings: Settings) -> Iterator[Exporter]:
    """Serves the metrics during the block, if METRICS_PORT is set. The settings need both URLs."""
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
    report_socket, receiver = socket.socketpair(type=socket.SOCK_DGRAM)
    threading.Thread(target=_receive, args=(receiver, totals), daemon=True).start()
    with server, report_socket:
        try:
            yield Exporter(
                report_socket, [f"Metrics: {http_address(host, server.server_port)}/metrics"]
            )
        finally:
            server.shutdown()
            report_socket.send(b"")


def _receive(receiver: socket.socket, totals: Totals) -> None:
    with receiver:
        while report := receiver.recv(_MAX_REPORT_BYTES):
            totals.add(report)
