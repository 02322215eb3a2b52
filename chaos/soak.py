"""The soak test: a steady, light load of every kind, under which memory must stay flat."""

import asyncio
import statistics
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import httpx

from chaos.client import data_of, http_client
from chaos.cluster import Cluster, running_cluster
from chaos.report import Report
from chaos.workload import COUNTS, VIEW
from tests.support.api import PUBLIC, SORTS, Api, Json, token
from tests.support.live import EVENTS, LEGACY, MODERN, SSE, subscribe

_SETTINGS = {
    "page_cache_mb": 4,
    "upkeep_seconds": 5,
    "view_window_seconds": 20,
    **dict.fromkeys(("post_rate", "vote_rate", "view_rate"), "1000/minute"),
}
_KEYS = [f"thread-{number}" for number in range(20)]
_USERS = 200
# Parsed requests are cached by their bytes, so large ones fill that cache within two minutes.
_PADDING = {"padding": "." * 14_000}
_PAGE = """query Page%d($key: String!, $sort: CommentSort, $limit: Int) { thread(key: $key) {
  eventCursor tree(sort: $sort, limit: $limit) { comments { ...Public viewerVote } }
} }"""
_WATCHED_COUNTS = "subscription($key: String!) { threadCounts(keys: [$key]) { views } }"
_SAMPLE_SECONDS, _COLUMNS = 2, 10
# Memory is flat if a line fitted to the run's second half rises by at most the larger of these.
_MAX_MEGABYTES, _MAX_SHARE = 1, 0.02

Action = Callable[[], Awaitable[None]]


class Visitors:
    """The kinds of request that make up the load."""

    def __init__(
        self, cluster: Cluster, http: httpx.AsyncClient, rng: Random, report: Report
    ) -> None:
        self._cluster, self._http, self._rng, self._report = cluster, http, rng, report
        self._comments: deque[tuple[str, Json]] = deque(maxlen=200)

    async def repeat(self, action: Action, per_second: float) -> None:
        while True:
            due = time.monotonic() + 1 / per_second
            await action()
            self._report.counts[f"{action.__name__}s"] += 1
            await asyncio.sleep(due - time.monotonic())

    def _visitor(self, role: str | None = None) -> Api:
        """A client of a random server. With a role, it has a token that no process has seen."""
        api = Api(self._http, self._rng.choice(self._cluster.servers).live_url)
        user = f"{role}-{self._rng.randrange(_USERS)}"
        return api.with_token(token(user, jti=str(self._rng.random()))) if role else api

    def _anybody(self) -> Api:
        return self._visitor(self._rng.choice([None, None, "voter"]))

    def _name_suffix(self) -> int:
        """A suffix for an operation's name, mostly new, so that its document is not cached.

        Evicted documents are freed only by a full collection, so this brings the peak early.
        """
        return self._rng.randrange(5 if self._rng.random() < 0.2 else 10**9)

    async def read(self) -> None:
        api, rng = self._anybody(), self._rng
        key = rng.choice(_KEYS) if rng.random() < 0.8 else f"unknown-{rng.random()}"
        variables = {"key": key, "sort": rng.choice(SORTS), "limit": rng.randint(1, 30)}
        request = {"query": _PAGE % self._name_suffix() + PUBLIC, "variables": variables}
        response = await self._http.post(
            api.url, json=request | {"extensions": _PADDING}, headers=api.headers
        )
        data_of(response.json())

    async def post(self) -> None:
        key, parent = self._rng.choice(
            [(self._rng.choice(_KEYS), None), *list(self._comments)[-1:]]
        )
        text = f"Remark {self._rng.random()}"
        comment = await self._visitor("writer").post(key, text, parent, "id", idempotencyKey=text)
        self._comments.append((key, comment))

    async def vote(self) -> None:
        _, comment = self._rng.choice(self._comments)
        await self._visitor("voter").vote(comment, self._rng.choice(["UP", "UP", "DOWN"]))

    async def view(self) -> None:
        key, _ = self._rng.choice(self._comments)
        await self._visitor("voter")(VIEW, key=key)
        await self._visitor()(COUNTS, keys=[key, f"unknown-{self._rng.random()}"])

    async def subscription(self) -> None:
        rng = self._rng
        key = rng.choice(_KEYS) if rng.random() < 0.8 else f"unknown-{rng.random()}"
        events = EVENTS.replace("subscription", f"subscription Events{self._name_suffix()}")
        query = rng.choice([events, events, events, _WATCHED_COUNTS])
        transport = rng.choice([MODERN, LEGACY, SSE])
        async with subscribe(self._anybody(), key, transport=transport, query=query) as reader:
            with suppress(TimeoutError):
                async with asyncio.timeout(rng.uniform(1, 14)):
                    while await reader.next():
                        self._report.counts["events"] += 1


async def soak(logs: Path, report: Report, rng: Random, seconds: float) -> None:
    samples: defaultdict[str, list[float]] = defaultdict(list)
    async with running_cluster(logs, report, **_SETTINGS) as cluster, http_client() as http:
        visitors = Visitors(cluster, http, rng, report)
        await visitors.post()
        rates: list[tuple[Action, float]] = [
            (visitors.post, 1),
            (visitors.vote, 5),
            (visitors.view, 2),
        ]
        rates += [(visitors.read, 7)] * 3 + [(visitors.subscription, 1)] * 30
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(visitors.repeat(*rate)) for rate in rates]
            start = time.monotonic()
            while time.monotonic() - start < seconds:
                await asyncio.sleep(_SAMPLE_SECONDS)
                for node in cluster.nodes:
                    samples[node.name].append(node.memory_mb())
            for task in tasks:
                task.cancel()
    report.lines.append(f"Private memory in MB, for each tenth of {seconds / 60:g} minutes:")
    for name, series in samples.items():
        # PostgreSQL's memory follows the number of connections that the pools happen to hold.
        check_memory(report, name, series, must_be_flat=name != cluster.postgres.name)


def check_memory(
    report: Report, name: str, samples: Sequence[float], must_be_flat: bool = True
) -> None:
    """Reports a process's memory samples, with a violation if they should be flat and are not."""
    late = samples[len(samples) // 2 :]
    growth = statistics.linear_regression(range(len(late)), late).slope * len(late)
    is_flat = growth <= max(_MAX_MEGABYTES, _MAX_SHARE * statistics.mean(late))
    shown = [samples[(len(samples) - 1) * part // _COLUMNS] for part in range(1, _COLUMNS + 1)]
    verdict = ("flat" if is_flat else "growing") if must_be_flat else "not judged"
    columns = "".join(f"{each:7.1f}" for each in shown)
    report.lines.append(f"  {name:9}{columns}   {growth:+.1f} in the second half: {verdict}")
    if must_be_flat and not is_flat:
        report.violation(f"The memory of {name} is growing")
