"""The sum of all processes' reports. It outlives each of them, so no counter falls."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

import orjson
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)

from app.telemetry.meters import BOUNDS, Series, new_timing
from app.telemetry.traces import KINDS, OUTCOMES

# A process that has not reported for so long is taken for dead.
_SILENT_SECONDS = 4

# By name: the help, the label, and the values that are shown from the start.
_COUNTERS = {
    "kept_pages": ("Queries, by whether a kept page served.", "result", ("hit", "miss", "own")),
    "reads": ("Where reads went that a replica could take.", "source", ("replica", "primary")),
    "shed": (
        "Requests and connections refused for overload.",
        "limit",
        ("operations", "slow", "page_readers", "thread", "sockets"),
    ),
}
_GAUGES = {
    "processes": "Processes that are reporting.",
    "operations": "Operations in flight.",
    "sockets": "Open WebSockets.",
    "event_streams": "Open streams of server-sent events.",
    "subscriptions": "Running subscriptions, on either.",
}
_HISTOGRAMS = {
    "event_lag": "From an event's transaction until it was sent to its readers. Sampled.",
    "loop_lag": "How late the event loop ran a timer.",
}


class Totals:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counts: Counter[Series] = Counter()
        self._timings: defaultdict[Series, list[float]] = defaultdict(new_timing)
        # By process id, with the time of the report.
        self._levels: dict[int, tuple[float, dict[str, int]]] = {}

    def add(self, report: bytes) -> None:
        pid, counts, timings, levels = orjson.loads(report)
        now = time.monotonic()
        with self._lock:
            self._counts.update({tuple(series): count for series, count in counts})
            for series, timing in timings:
                self._timings[tuple(series)] = _sum([self._timings[tuple(series)], timing])
                if series[:2] == ["requests", "page"]:  # Counted once, to save them the time.
                    self._counts["kept_pages", "hit"] += sum(timing[:-1])
            self._forget_the_silent()
            self._levels[pid] = (now, {"processes": 1} | {name: n for (name,), n in levels})

    def collect(self) -> Iterable[Metric]:
        with self._lock:
            self._forget_the_silent()
            return [*self._requests(), *self._others()]

    def _forget_the_silent(self) -> None:
        oldest = time.monotonic() - _SILENT_SECONDS
        self._levels = {pid: last for pid, last in self._levels.items() if last[0] > oldest}

    def _requests(self) -> Iterator[Metric]:
        requests = CounterMetricFamily(
            "threadline_requests", "Requests and socket operations.", labels=("kind", "outcome")
        )
        seconds = HistogramMetricFamily(
            "threadline_request_seconds", "How long those took, unless shed.", labels=("kind",)
        )
        for kind in KINDS:
            timings = {outcome: self._timings["requests", kind, outcome] for outcome in OUTCOMES}
            for outcome, timing in timings.items():
                requests.add_metric((kind, outcome), sum(timing[:-1]))
            del timings["shed"]
            _fill(seconds, [kind], _sum(timings.values()))
        yield from (requests, seconds)

    def _others(self) -> Iterator[Metric]:
        for name, (purpose, label, values) in _COUNTERS.items():
            counter = CounterMetricFamily(f"threadline_{name}", purpose, labels=(label,))
            for value in values:
                counter.add_metric((value,), self._counts[name, value])
            yield counter
        for name, purpose in _GAUGES.items():
            total = sum(levels.get(name, 0) for _, levels in self._levels.values())
            yield GaugeMetricFamily(f"threadline_{name}", purpose, total)
        for name, purpose in _HISTOGRAMS.items():
            histogram = HistogramMetricFamily(f"threadline_{name}_seconds", purpose)
            _fill(histogram, [], self._timings[name,])
            yield histogram


def _sum(timings: Iterable[list[float]]) -> list[float]:
    return [sum(column) for column in zip(*timings, strict=True)]


def _fill(histogram: HistogramMetricFamily, labels: list[str], timing: list[float]) -> None:
    buckets = zip([*map(str, BOUNDS), "+Inf"], accumulate(timing[:-1]), strict=True)
    histogram.add_metric(labels, list(buckets), timing[-1])
