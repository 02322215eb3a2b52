"""A news site's ordinary traffic: many small threads, and the widget's own documents."""

import asyncio
import random
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import asyncpg

from app.domain.ids import comment_id
from benchmarks import peers
from benchmarks.load import HOST, Call, fetch, send_all
from benchmarks.open_loop import Latencies, poisson, run_open_loop
from benchmarks.report import Report
from benchmarks.rig import Rig, Server, Version
from benchmarks.workload import request
from tests.support import exports, reddit

THREADS, COMMENTS_EACH = 3_000, 40
_USERS = 2_000
_SIGNED_IN_SHARE = 0.3
_READS, _VOTES, _POSTS = 30, 20, 1
# Reads a second. Each step also has its share of votes and posts.
_STEPS = (25, 50, 75, 100, 150, 200, 250, 300, 400, 500, 650, 800, 1_000)
_MAX_P99_MS = 100
# Under Zipf's law, the chance of a thread is in inverse proportion to its rank.
_POPULARITY = list(accumulate(1 / rank for rank in range(1, THREADS + 1)))


class Article(NamedTuple):
    key: str
    thread_id: int


def write_site(scratch: Path) -> Path:
    """Writes a Disqus export of all the threads."""
    parts = []
    for thread in range(THREADS):
        parts.append(exports.disqus_thread(thread, f"{exports.BLOG}/article/{thread}"))
        for comment in reddit.generated(COMMENTS_EACH, seed=thread):
            data = comment["data"]
            kind, _, parent = data["parent_id"].partition("_")
            author = f"{data['author']}-{thread % 200}"
            parts.append(
                exports.disqus_post(
                    f"{thread}{data['id']}",
                    f"{thread}{parent}" if kind == "t1" else None,
                    thread,
                    {"name": author, "username": author},
                    message=f"<p>{data['body'].replace('*', '')}</p>",
                )
            )
    file = scratch / "site.xml"
    file.write_text(exports.disqus(*parts))
    return file


async def articles_of(rig: Rig) -> list[Article]:
    db = await asyncpg.connect(str(rig.settings["database_url"]))
    try:
        rows = await db.fetch("SELECT key, id FROM threads WHERE key ~ '/article/' ORDER BY id")
    finally:
        await db.close()
    return [Article(*row) for row in rows]


def _mix(rig: Rig, version: Version, articles: list[Article], reads: int) -> list[Call]:
    rng, widget, tokens = random.Random(), version.widget, rig.tokens[:_USERS]
    size = reads * (_READS + _VOTES + _POSTS) // _READS
    kinds = rng.choices(("read", "vote", "post"), (_READS, _VOTES, _POSTS), k=size)
    calls = []
    for kind, (key, thread_id) in zip(
        kinds, rng.choices(articles, cum_weights=_POPULARITY, k=size), strict=True
    ):
        token = rng.choice(tokens)
        if kind == "read":
            calls.append(widget.read(key, token if rng.random() < _SIGNED_IN_SHARE else None))
        elif kind == "vote":
            id = comment_id(thread_id, rng.randint(1, COMMENTS_EACH))
            calls.append(widget.cast(id, token, rng.choice(["UP", "UP", "UP", "DOWN"])))
        else:
            calls.append(widget.write(key, token))
    # The header only names a reader's address, from the range that is set aside for examples.
    return [call._replace(forwarded_for=f"192.0.2.{rng.randrange(256)}") for call in calls]


async def _climb(rig: Rig, version: Version, articles: list[Article]) -> dict[int, Latencies]:
    """Raises the rate until something is refused, and returns each step before that."""
    steps = {}
    async with rig.threadline(version, rate_limits="on", trusted_proxies=HOST) as server:
        await send_all(server.port, (Call(request("{__typename}"), t) for t in rig.tokens[:_USERS]))
        for rate in _STEPS:
            calls = _mix(rig, version, articles, rate * 2 * rig.seconds)
            latencies = await run_open_loop(
                server.port, poisson(calls, len(calls) / 2 / rig.seconds)
            )
            if latencies.refused:
                break
            steps[rate] = latencies
    return steps


async def mix(rig: Rig, report: Report) -> None:
    articles, highest = await articles_of(rig), []
    for version in rig.versions:
        steps = await _climb(rig, version, articles)
        for rate, latencies in steps.items():
            figure = f"p50 {latencies.percentile(50):.0f} ms, p99 {latencies.percentile(99):.0f} ms"
            report.figure(f"The mix, {rate} reads/s, nothing refused", version.name, figure)
        quick = [rate for rate in steps if steps[rate].percentile(99) < _MAX_P99_MS]
        highest.append((max(quick, default=0), max(steps, default=0)))
    if rig.baseline:
        (quick_rate, _), (_, baseline_rate) = highest
        name = (
            f"The mix: rate at a p99 under {_MAX_P99_MS} ms / most that {rig.baseline.name} takes"
        )
        report.ratio(name, quick_rate / baseline_rate, "≥", 5)


async def _cpu_ms_each(rig: Rig, server: Server, calls: list[Call]) -> float:
    """The server's and PostgreSQL's CPU for each call, once the first third have warmed both up."""
    warm_up = len(calls) // 3
    await send_all(server.port, calls[:warm_up], connections=4)
    before = server.cpu_seconds + rig.postgres_cpu_seconds
    await send_all(server.port, calls[warm_up:], connections=4)
    return (server.cpu_seconds + rig.postgres_cpu_seconds - before) * 1000 / (len(calls) - warm_up)


async def cold_page(rig: Rig, report: Report) -> None:
    """Reads each thread once, so that no cache of any kind has it."""
    articles = await articles_of(rig)
    async with peers.one_select(str(rig.settings["database_url"])) as server:
        bare = await _cpu_ms_each(rig, server, [Call(b"%d" % id) for _, id in articles])
    report.figure("A cold page of 40 comments", "one SELECT", f"{bare:.2f} ms of CPU")
    for version in rig.versions:
        calls = [version.widget.read(key)._replace(accepts_gzip=False) for key, _ in articles]
        async with rig.threadline(version, jobs="off") as server:
            cpu = await _cpu_ms_each(rig, server, calls)
            size = len(await fetch(server.port, calls[-1]))
        figure = f"{cpu:.2f} ms of CPU, {size // 1000} KB"
        report.figure("A cold page of 40 comments", version.name, figure)
        report.ratio(f"CPU for a cold page / one SELECT, {version.name}", cpu / bare, "≤", 2.5)


async def cache_capacity(rig: Rig, report: Report) -> None:
    """Reads pages until the cache is full, and then in reverse until one has to be built again."""
    articles = await articles_of(rig)
    for version in rig.versions:
        calls = [version.widget.read(key, sort=s) for s in ("BEST", "NEW") for key, _ in articles]
        async with rig.threadline(version, jobs="off", log_level="debug") as server:
            memory = server.memory_kb
            await send_all(server.port, calls, connections=4)
            await asyncio.sleep(0.5)
            megabytes = (server.memory_kb - memory) / 1024
            held, built = 0, server.log.read_text().count("Built a page")
            for start in range(len(calls), 0, -50):
                await send_all(server.port, calls[start - 50 : start], connections=4)
                if server.log.read_text().count("Built a page") > built:
                    break
                held += 50
        figure = f"{held:,} widget pages, in {megabytes:.0f} MB"
        report.figure("The response cache of 256 MB", version.name, figure)
        report.ratio(f"Widget pages that the cache holds, {version.name}", held, "≥", 4_000)
