"""Plain numbers, which a process hands to the exporter once a second.

prometheus-client's own take a lock for each change, which costs too much for a kept page.
"""

import time
from bisect import bisect_left
from collections import defaultdict

from app.domain.events import Event

BOUNDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0)

# A metric's name, and then its labels' values. None of them may come from a request.
Series = tuple[str, ...]


def new_timing() -> list[float]:
    """How many took up to each bound, how many took longer, and the sum of their seconds."""
    return [0] * (len(BOUNDS) + 2)


# These two hold what has happened since the last report.
counts: defaultdict[Series, int] = defaultdict(int)
timings: defaultdict[Series, list[float]] = defaultdict(new_timing)
# What is open at present.
levels: defaultdict[Series, int] = defaultdict(int)
# The first event that was sent to readers since the last report, and when.
sent_events: list[tuple[Event, float]] = []


def observe(series: Series, seconds: float) -> None:
    timing = timings[series]
    timing[bisect_left(BOUNDS, seconds)] += 1
    timing[-1] += seconds


def note_sent(event: Event) -> None:
    if not sent_events:
        sent_events.append((event, time.monotonic()))


class Gauge:
    """Counts those who are inside its `with` block."""

    def __init__(self, *series: str) -> None:
        self._series = series

    def __enter__(self) -> None:
        levels[self._series] += 1

    def __exit__(self, *_: object) -> None:
        levels[self._series] -= 1
