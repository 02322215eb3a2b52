"""This process's metrics as plain numbers, which it reports to the exporter once a second.

prometheus-client's metrics take a lock for each change, which costs too much for a cache hit.
"""

import time
from bisect import bisect_left
from collections import defaultdict

from app.domain.events import Event

BUCKET_BOUNDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0)

# A metric's name, and then its labels' values. None of them may come from a request.
Series = tuple[str, ...]


def new_timing() -> list[float]:
    """An empty histogram: a count for each bucket, one for overflow, and the total seconds."""
    return [0] * (len(BUCKET_BOUNDS) + 2)


# `counts` and `timings` hold only what has happened since the last report.
counts: defaultdict[Series, int] = defaultdict(int)
timings: defaultdict[Series, list[float]] = defaultdict(new_timing)
# Gauges hold current values, such as the number of open sockets.
gauges: defaultdict[Series, int] = defaultdict(int)
# The first event sent to subscribers since the last report, and when: the sample for event lag.
sent_events: list[tuple[Event, float]] = []


def observe(series: Series, seconds: float) -> None:
    timing = timings[series]
    timing[bisect_left(BUCKET_BOUNDS, seconds)] += 1
    timing[-1] += seconds


def note_sent(event: Event) -> None:
    if not sent_events:
        sent_events.append((event, time.monotonic()))


class Gauge:
    """Adds one to a gauge for the duration of its `with` block."""

    def __init__(self, *series: str) -> None:
        self._series = series

    def __enter__(self) -> None:
        gauges[self._series] += 1

    def __exit__(self, *_: object) -> None:
        gauges[self._series] -= 1
