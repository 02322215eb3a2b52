"""The CPU and storage that each kind of request costs at a steady rate, with its jobs."""

import asyncio
import random
import time
from typing import NamedTuple

import asyncpg
from redis.asyncio import Redis

from benchmarks.load import Call, data_of, send_all
from benchmarks.pages import ANONYMOUS, VIEWERS
from benchmarks.report import Report
from benchmarks.rig import Rig, Server
from benchmarks.workload import POST, VIEW, VOTE, new_text, request
from tests.support.api import token

_THREADS = 100
_SECONDS = 10
# The flushes and the relay finish within this time after the last request.
_SETTLE_SECONDS = 2.5


class Usage(NamedTuple):
    """Elapsed seconds, each server's CPU seconds, and the bytes that the two stores hold."""

    seconds: float
    threadline: float
    postgresql: float
    valkey: float
    disk_bytes: float
    valkey_bytes: float

    def since(self, earlier: "Usage") -> "Usage":
        return Usage(*(now - then for now, then in zip(self, earlier, strict=True)))


class CostMeter:
    def __init__(self, rig: Rig, server: Server, report: Report) -> None:
        self._rig, self._server, self._report = rig, server, report

    async def measure_idle(self) -> None:
        """Measures the baseline that `measure` subtracts."""
        await asyncio.sleep(_SETTLE_SECONDS)
        self._idle = await self._usage_of([], 1)

    async def measure(self, name: str, calls: list[Call], grows: str = "") -> None:
        """Sends the calls at an even rate, and reports what each costs beyond idling.

        `grows` names the store whose growth is reported too: PostgreSQL or Valkey.
        """
        rate = len(calls) / _SECONDS
        usage = await self._usage_of(calls, rate)
        idle_share = usage.seconds / self._idle.seconds
        ms = [(usage[n] - self._idle[n] * idle_share) * 1000 / len(calls) for n in (1, 2, 3)]
        figure = "{:.3f}; {:.3f}; {:.3f} ms of CPU".format(*(max(each, 0) for each in ms))
        if grows:
            size = {"PostgreSQL": usage.disk_bytes, "Valkey": usage.valkey_bytes}[grows]
            figure += f", {size / len(calls):,.0f} bytes in {grows}"
        self._report.figure(f"{name}, at {rate:,.0f}/s", "Threadline; PostgreSQL; Valkey", figure)

    async def _usage_of(self, calls: list[Call], rate: float) -> Usage:
        before = await self._read()
        await send_all(self._server.port, calls, rate)
        await asyncio.sleep(_SETTLE_SECONDS)
        return (await self._read()).since(before)

    async def _read(self) -> Usage:
        settings = self._rig.settings
        sql = await asyncpg.connect(str(settings["database_url"]))
        size = await sql.fetchval("SELECT pg_database_size(current_database())")
        await sql.close()
        async with Redis.from_url(str(settings["redis_url"])) as redis:
            info = await redis.info()
        valkey = info["used_cpu_sys"] + info["used_cpu_user"]
        cpu = (self._server.cpu_seconds, self._rig.postgres_cpu_seconds, valkey)
        return Usage(time.monotonic(), *cpu, size, info["used_memory"])


async def of_each_request(rig: Rig, report: Report) -> None:
    rng, tokens = random.Random(1), rig.tokens[:VIEWERS]
    keys = [f"cost-{number}" for number in range(_THREADS)]

    def post(key: str, author: str) -> Call:
        return Call(request(POST, key=key, body=new_text()), author)

    def pairs(others: list[str]) -> list[tuple[str, str]]:
        """10,000 distinct pairs of a viewer's token and one of `others`."""
        return rng.sample([(each, other) for each in tokens for other in others], 10_000)

    async with rig.threadline(classifier="off") as server:
        posted = [await data_of(server.port, post(key, rig.tokens[-1])) for key in keys * 5]
        ids = [each["postComment"]["comment"]["id"] for each in posted]
        signed_in = [ANONYMOUS._replace(token=each) for each in tokens]
        await send_all(server.port, signed_in)
        await (meter := CostMeter(rig, server, report)).measure_idle()
        await meter.measure("A cached response, signed in", signed_in * 10)
        votes = [Call(request(VOTE, id=id, vote="UP"), voter) for voter, id in pairs(ids)]
        await meter.measure("A vote", votes, grows="PostgreSQL")
        views = [Call(request(VIEW, key=key), viewer) for viewer, key in pairs(keys)]
        await meter.measure("A view", views, grows="Valkey")
        await meter.measure(
            "A post", [post(rng.choice(keys), t) for t in tokens], grows="PostgreSQL"
        )
        await meter.measure("A cached response, anonymous", [ANONYMOUS] * 10_000)
        unseen = [token(f"viewer-{n % VIEWERS}", jti=str(n)) for n in range(3_000)]
        first_visits = [ANONYMOUS._replace(token=each) for each in unseen]
        await meter.measure("A cached response, with a token to verify", first_visits)
    async with rig.threadline(classifier="off", page_cache_mb=0) as server:
        await send_all(server.port, [ANONYMOUS] * 100)
        await (meter := CostMeter(rig, server, report)).measure_idle()
        await meter.measure("An uncached response", [ANONYMOUS] * 300)
