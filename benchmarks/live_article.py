"""One article with many live readers, posts and votes, and the widget's own documents."""

import asyncio
import random
import re
import time

from benchmarks.load import Call, data_of
from benchmarks.open_loop import Latencies, poisson, run_open_loop
from benchmarks.report import Report
from benchmarks.rig import Rig, Version
from benchmarks.socket_reader import Reader
from benchmarks.workload import new_text, request

_READERS, _POSTS_PER_SECOND, _VOTES_PER_SECOND = 1_000, 20, 200
_SIGNED_IN_READERS = 300
_DRAIN_SECONDS = 30
_KEY = "page"
_IDS = f'{{ thread(key: "{_KEY}") {{ tree {{ comments {{ id }} }} }} }}'
_find_due_time = re.compile(rb"Due at (\d+) ms").search


class _Deliveries:
    """What all the readers have received. A post's text says when it was due to be sent."""

    def __init__(self) -> None:
        self.start = time.perf_counter()
        self.milliseconds: list[float] = []
        self.count_event_bytes = 0

    def record(self, message: bytes) -> None:
        if b'"CountsChanged"' in message:
            self.count_event_bytes += len(message)
        elif b'"CommentAdded"' in message and (due := _find_due_time(message)):
            self.milliseconds.append((time.perf_counter() - self.start) * 1000 - int(due[1]))

    async def wait_for(self, count: int) -> None:
        for _ in range(_DRAIN_SECONDS):
            if len(self.milliseconds) >= count:
                return
            await asyncio.sleep(1)


async def _measure(rig: Rig, version: Version) -> tuple[Latencies, float]:
    """Returns how long posts took to reach readers, and a reader's count event bytes a second."""
    widget, seconds, rng = version.widget, 2 * rig.seconds, random.Random()
    deliveries, subscription = _Deliveries(), request(widget.events, key=_KEY)
    readers = [
        Reader(subscription, rig.tokens[n] if n < _SIGNED_IN_READERS else None, deliveries.record)
        for n in range(_READERS)
    ]
    posts = [
        (due / 1000, widget.write(_KEY, rng.choice(rig.tokens), f"Due at {due} ms. {new_text()}"))
        for due in range(0, seconds * 1000, 1000 // _POSTS_PER_SECOND)
    ]
    async with rig.threadline(version) as server:
        page = await data_of(server.port, Call(request(_IDS)))
        votes = [
            widget.cast(comment["id"], rng.choice(rig.tokens), "UP")
            for comment in rng.choices(
                page["thread"]["tree"]["comments"], k=seconds * _VOTES_PER_SECOND
            )
        ]
        try:
            for reader in readers:
                await reader.connect(server.port)
                await reader.has_subscribed.wait()
            await asyncio.sleep(1)
            deliveries.start = time.perf_counter()
            posted, _ = await asyncio.gather(
                run_open_loop(server.port, posts),
                run_open_loop(server.port, poisson(votes, _VOTES_PER_SECOND)),
            )
            await deliveries.wait_for(len(posted.milliseconds) * _READERS)
            await asyncio.sleep(2)
        finally:
            for reader in readers:
                reader.transport.abort()
    # A post that never reached a reader counts as infinitely late.
    missing = len(posted.milliseconds) * _READERS - len(deliveries.milliseconds)
    delays = Latencies(sorted(deliveries.milliseconds) + [float("inf")] * missing, posted.refused)
    return delays, deliveries.count_event_bytes / _READERS / seconds


async def busy_article(rig: Rig, report: Report) -> None:
    results = [await _measure(rig, version) for version in rig.versions]
    for version, (delays, count_bytes) in zip(rig.versions, results, strict=True):
        figure = (
            f"delivery p50 {delays.percentile(50):,.0f} ms, p99 {delays.percentile(99):,.0f} ms, "
            f"{delays.refused} posts refused, {count_bytes / 1000:.1f} KB/s of counts to a reader"
        )
        report.figure("A busy live article", version.name, figure)
    delays, count_bytes = results[0]
    report.ratio("A busy live article: p99 of delivery, s", delays.percentile(99) / 1000, "<", 1)
    report.ratio("A busy live article: posts refused", delays.refused, "=", 0)
    if rig.baseline:
        report.ratio(
            f"Bytes of count events / {rig.baseline.name}", count_bytes / results[1][1], "≤", 0.1
        )
