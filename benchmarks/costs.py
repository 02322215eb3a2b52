"""What each kind of request costs each server, at a steady rate and with its jobs."""

import asyncio
import os
import random
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import asyncpg
from redis.asyncio import Redis

from benchmarks.load import Call, data_of, send_all
from benchmarks.pages import ANONYMOUS, VIEWERS
from benchmarks.report import Report
from benchmarks.rig import Rig, Side
from benchmarks.workload import POST, VIEW, VOTE, new_text, request
from tests.support.api import token
from tests.support.processes import descendants, postmaster_of

_THREADS = 100
_SECONDS = 10
# For the flushes and the relay to finish.
_SETTLE_SECONDS = 2.5


class Spent(NamedTuple):
    seconds: float
    threadline: float
    postgresql: float
    valkey: float
    disk_bytes: float
    valkey_bytes: float

    def since(self, earlier: "Spent") -> "Spent":
        return Spent(*(now - then for now, then in zip(self, earlier, strict=True)))


class Meter:
    def __init__(self, rig: Rig, side: Side, report: Report) -> None:
        self._rig, self._side, self._report = rig, side, report

    async def idle(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        self._idle = await self._spent([], 1)

    async def work(self, name: str, calls: list[Call], grows: str = "") -> None:
        """Sends the calls evenly over the time, and reports what they cost beyond idling."""
        rate = len(calls) / _SECONDS
        spent = await self._spent(calls, rate)
        idle_share = spent.seconds / self._idle.seconds
        ms = [(spent[n] - self._idle[n] * idle_share) * 1000 / len(calls) for n in (1, 2, 3)]
        figure = "{:.3f}; {:.3f}; {:.3f} ms of CPU".format(*(max(each, 0) for each in ms))
        if grows:
            size = {"PostgreSQL": spent.disk_bytes, "Valkey": spent.valkey_bytes}[grows]
            figure += f", {size / len(calls):,.0f} bytes in {grows}"
        self._report.figure(f"{name}, at {rate:,.0f}/s", "Threadline; PostgreSQL; Valkey", figure)

    async def _spent(self, calls: list[Call], rate: float) -> Spent:
        before = await self._read()
        await send_all(self._side.port, calls, rate)
        await asyncio.sleep(_SETTLE_SECONDS)
        return (await self._read()).since(before)

    async def _read(self) -> Spent:
        settings = self._rig.settings
        sql = await asyncpg.connect(settings["database_url"])
        size = await sql.fetchval("SELECT pg_database_size(current_database())")
        await sql.close()
        async with Redis.from_url(str(settings["redis_url"])) as redis:
            info = await redis.info()
        valkey = info["used_cpu_sys"] + info["used_cpu_user"]
        postmaster = postmaster_of(self._rig.scratch)
        postgresql = sum(map(_cpu_seconds, [postmaster, *descendants(postmaster)]))
        cpu = (self._side.cpu_seconds, postgresql, valkey)
        return Spent(time.monotonic(), *cpu, size, info["used_memory"])


def _cpu_seconds(pid: int) -> float:
    """With that of its children who have ended."""
    with suppress(OSError):
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return 0


async def of_each_request(rig: Rig, report: Report) -> None:
    rng, tokens = random.Random(1), rig.tokens[:VIEWERS]
    keys = [f"cost-{number}" for number in range(_THREADS)]

    def post(key: str, author: str) -> Call:
        return Call(request(POST, key=key, body=new_text()), author)

    def pairs(others: list[str]) -> list[tuple[str, str]]:
        """Of a viewer and one of the others, never the same twice."""
        return rng.sample([(each, other) for each in tokens for other in others], 10_000)

    async with rig.threadline(classifier="off") as side:
        posted = [await data_of(side.port, post(key, rig.tokens[-1])) for key in keys * 5]
        ids = [each["postComment"]["comment"]["id"] for each in posted]
        signed_in = [ANONYMOUS._replace(token=each) for each in tokens]
        await send_all(side.port, signed_in)
        await (meter := Meter(rig, side, report)).idle()
        await meter.work("A kept page, signed in", signed_in * 10)
        votes = [Call(request(VOTE, id=id, vote="UP"), voter) for voter, id in pairs(ids)]
        await meter.work("A vote", votes, grows="PostgreSQL")
        views = [Call(request(VIEW, key=key), viewer) for viewer, key in pairs(keys)]
        await meter.work("A view", views, grows="Valkey")
        await meter.work("A post", [post(rng.choice(keys), t) for t in tokens], grows="PostgreSQL")
        await meter.work("A kept page, anonymous", [ANONYMOUS] * 10_000)
        unseen = [token(f"viewer-{n % VIEWERS}", jti=str(n)) for n in range(3_000)]
        first_visits = [ANONYMOUS._replace(token=each) for each in unseen]
        await meter.work("A kept page, with a token to verify", first_visits)
    async with rig.threadline(classifier="off", page_cache_mb=0) as side:
        await send_all(side.port, [ANONYMOUS] * 100)
        await (meter := Meter(rig, side, report)).idle()
        await meter.work("A page that is not kept", [ANONYMOUS] * 300)
