"""A steady, light load of every kind, and whether memory stays flat under it."""

import asyncio
import statistics
import time
from collections import defaultdict, deque
from contextlib import suppress

from chaos.client import data_of, http_client
from chaos.cluster import running_cluster
from chaos.crowd import COUNTS, VIEW
from tests.support.api import PUBLIC, SORTS, Api, token
from tests.support.live import EVENTS, LEGACY, MODERN, SSE, subscribe

_SETTINGS = {
    "page_cache_mb": 4,
    "upkeep_seconds": 5,
    "view_window_seconds": 20,
    **dict.fromkeys(("post_rate", "vote_rate", "view_rate"), "1000/minute"),
}
_KEYS = [f"thread-{number}" for number in range(20)]
_USERS = 200
# Requests are kept by their bytes, so large ones fill that cache within two minutes.
_PADDING = {"padding": "." * 14_000}
_PAGE = """query Page%d($key: String!, $sort: CommentSort, $limit: Int) { thread(key: $key) {
  eventCursor tree(sort: $sort, limit: $limit) { comments { ...Public viewerVote } }
} }"""
_WATCHED_COUNTS = "subscription($key: String!) { threadCounts(keys: [$key]) { views } }"
_SAMPLE_SECONDS, _COLUMNS = 2, 10
# Flat: over the second half of the run, a fitted line rises by no more than the larger of these.
_MAX_MEGABYTES, _MAX_SHARE = 1, 0.02


class Visitors:
    def __init__(self, cluster, http, rng, report):
        self._cluster, self._http, self._rng, self._report = cluster, http, rng, report
        self._comments = deque(maxlen=200)

    async def keep_at(self, action, per_second):
        while True:
            due = time.monotonic() + 1 / per_second
            await action()
            self._report.counts[f"{action.__name__}s"] += 1
            await asyncio.sleep(due - time.monotonic())

    def _visitor(self, role=None):
        """With a role, it brings a token that no process has seen."""
        api = Api(self._http, self._rng.choice(self._cluster.servers).url)
        user = f"{role}-{self._rng.randrange(_USERS)}"
        return api.with_token(token(user, jti=str(self._rng.random()))) if role else api

    def _anybody(self):
        return self._visitor(self._rng.choice([None, None, "voter"]))

    def _any_name(self):
        """Mostly new. Evicted documents wait for a full collection, and the peak comes early."""
        return self._rng.randrange(5 if self._rng.random() < 0.2 else 10**9)

    async def read(self):
        api, rng = self._anybody(), self._rng
        key = rng.choice(_KEYS) if rng.random() < 0.8 else f"unknown-{rng.random()}"
        variables = {"key": key, "sort": rng.choice(SORTS), "limit": rng.randint(1, 30)}
        request = {"query": _PAGE % self._any_name() + PUBLIC, "variables": variables}
        response = await self._http.post(
            api.url, json=request | {"extensions": _PADDING}, headers=api.headers
        )
        data_of(response.json())

    async def post(self):
        key, parent = self._rng.choice(
            [(self._rng.choice(_KEYS), None), *list(self._comments)[-1:]]
        )
        text = f"Remark {self._rng.random()}"
        comment = await self._visitor("writer").post(key, text, parent, "id", idempotencyKey=text)
        self._comments.append((key, comment))

    async def vote(self):
        _, comment = self._rng.choice(self._comments)
        await self._visitor("voter").vote(comment, self._rng.choice(["UP", "UP", "DOWN"]))

    async def view(self):
        key, _ = self._rng.choice(self._comments)
        await self._visitor("voter")(VIEW, key=key)
        await self._visitor()(COUNTS, keys=[key, f"unknown-{self._rng.random()}"])

    async def subscription(self):
        rng = self._rng
        key = rng.choice(_KEYS) if rng.random() < 0.8 else f"unknown-{rng.random()}"
        events = EVENTS.replace("subscription", f"subscription Events{self._any_name()}")
        query = rng.choice([events, events, events, _WATCHED_COUNTS])
        transport = rng.choice([MODERN, LEGACY, SSE])
        async with subscribe(self._anybody(), key, transport=transport, query=query) as reader:
            with suppress(TimeoutError):
                async with asyncio.timeout(rng.uniform(1, 14)):
                    while await reader.next():
                        self._report.counts["events"] += 1


async def soak(logs, report, rng, seconds):
    samples = defaultdict(list)
    async with running_cluster(logs, report, **_SETTINGS) as cluster, http_client() as http:
        visitors = Visitors(cluster, http, rng, report)
        await visitors.post()
        rates = [(visitors.post, 1), (visitors.vote, 5), (visitors.view, 2)]
        rates += [(visitors.read, 7)] * 3 + [(visitors.subscription, 1)] * 30
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(visitors.keep_at(*rate)) for rate in rates]
            began = time.monotonic()
            while time.monotonic() - began < seconds:
                await asyncio.sleep(_SAMPLE_SECONDS)
                for node in cluster.nodes:
                    samples[node.name].append(node.megabytes())
            for task in tasks:
                task.cancel()
    report.lines.append(f"Private memory in MB, for each tenth of {seconds / 60:g} minutes:")
    for name, megabytes in samples.items():
        # PostgreSQL's follows the number of connections that the pools happen to hold.
        judge(report, name, megabytes, must_be_flat=name != cluster.postgres.name)


def judge(report, name, megabytes, must_be_flat=True):
    late = megabytes[len(megabytes) // 2 :]
    growth = statistics.linear_regression(range(len(late)), late).slope * len(late)
    is_flat = growth <= max(_MAX_MEGABYTES, _MAX_SHARE * statistics.mean(late))
    shown = [megabytes[(len(megabytes) - 1) * part // _COLUMNS] for part in range(1, _COLUMNS + 1)]
    verdict = ("flat" if is_flat else "growing") if must_be_flat else "not judged"
    columns = "".join(f"{each:7.1f}" for each in shown)
    report.lines.append(f"  {name:9}{columns}   {growth:+.1f} in the second half: {verdict}")
    if must_be_flat and not is_flat:
        report.violation(f"The memory of {name} is growing")
