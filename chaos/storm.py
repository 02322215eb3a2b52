"""A run of faults under load."""

import asyncio
import random
import time
from collections import Counter
from functools import partial

from chaos import checks, faults
from chaos.client import Client, http_client
from chaos.cluster import running_cluster
from chaos.crowd import KEYS, LIFETIME, VOTERS, Crowd, lasting_token
from chaos.subscribers import Subscriber

_SETTINGS = {
    "rate_limits": "off",
    "upkeep_seconds": 2,
    "view_window_seconds": 0.001,
    "edit_window_seconds": LIFETIME,
    "counter_cache_seconds": LIFETIME,
}
# Later events can mend a subscriber's state, so the end is not the only time to look.
_ROUNDS_A_CHECK = 20
_CALM_SECONDS = 0.5


async def storm(logs, report, seed, fault_count, subscriber_count):
    rounds, rng = faults.plan(random.Random(seed), fault_count), random.Random(seed)
    async with running_cluster(logs, report, **_SETTINGS) as cluster, http_client() as http:
        new_client = partial(Client, http, cluster, rng, report)
        crowd = Crowd(new_client, rng, report)
        subscribers = await _subscribers(new_client, rng, report, subscriber_count)
        log = _Log(cluster, report)
        try:
            async with asyncio.TaskGroup() as group:
                following = [group.create_task(each.follow()) for each in subscribers]
                while rounds and not report.violations:
                    async with crowd.acting():
                        for overlapping in rounds[:_ROUNDS_A_CHECK]:
                            await asyncio.sleep(_CALM_SECONDS)
                            log.add(overlapping, await faults.inflict(cluster, overlapping))
                    del rounds[:_ROUNDS_A_CHECK]
                    for text in await checks.violations(cluster, http, crowd, subscribers):
                        report.violation(text)
                    log.checks += 1
                for task in following:
                    task.cancel()
        finally:
            report.lines += [f"Seed {seed}, {subscriber_count} subscribers", *log.lines()]


async def _subscribers(new_client, rng, report, count):
    """A quarter are signed in, and one in ten sometimes loses its place."""
    foreign_cursor = await new_client().cursor("another thread")
    subscribers = [
        Subscriber(
            new_client(lasting_token(rng.choice(VOTERS)) if rng.random() < 0.25 else None),
            KEYS[number % len(KEYS)],
            rng,
            report,
            foreign_cursor if number % 10 == 9 else None,
        )
        for number in range(count)
    ]
    # A few at a time, because the HTTP client slows with the square of its requests.
    for start in range(0, count, 50):
        await asyncio.gather(*(each.load() for each in subscribers[start : start + 50]))
    return subscribers


class _Log:
    def __init__(self, cluster, report):
        self._cluster, self._report = cluster, report
        self._began = time.monotonic()
        self._kinds = Counter()
        self._overlapping = self._mid_flush = self.checks = 0

    def add(self, overlapping, is_mid_flush):
        self._kinds.update((fault.target, fault.deed) for fault in overlapping)
        self._overlapping += len(overlapping) if len(overlapping) > 1 else 0
        self._mid_flush += is_mid_flush
        for node in self._cluster.nodes:
            if node.process.poll() is not None:
                raise RuntimeError(f"{node.name} ended by itself")

    def lines(self):
        seconds = time.monotonic() - self._began
        yield (
            f"{self._kinds.total()} faults in {seconds:.0f} s, {self._overlapping} of them "
            f"overlapping; everything was checked {self.checks} times"
        )
        for target in dict(faults.KINDS):
            deeds = [f"{self._kinds[k]} {k[1]}" for k in faults.KINDS if k[0] == target]
            caught = f" ({self._mid_flush} seen in mid-flush)" if target == "worker" else ""
            yield f"  {target}: {', '.join(deeds)}{caught}"
        stops = [f"{node.name} {node.slowest_stop:.1f} s" for node in self._cluster.threadlines]
        yield f"Slowest stop on SIGTERM: {', '.join(stops)}"
