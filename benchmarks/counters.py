"""Packed counters compared with one Redis key for each counter: python -m benchmarks.counters"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import cast

from redis.asyncio import Redis

from app.counters import buckets
from app.database.redis import key_prefix
from app.domain import limits
from app.domain.counters.records import Counts, CountsSnapshot
from app.embedded.data_dir import with_servers
from app.settings import Settings
from benchmarks.report import Report

_EPOCH = 10**15 - 1
_BATCH = 5_000
_ROUNDS = 5
_LIFETIME_SECONDS = 3_600

Read = Callable[[list[int]], Awaitable[dict[int, Counts]]]


def counts_of(id: int) -> Counts:
    return Counts(id % 500, id * 7_919 % 200_000, id % 50, id % 300)


def redis_keys_of(id: int) -> list[str]:
    return [f"{key_prefix(_EPOCH)}:{{{id}}}:{name}" for name in Counts._fields]


def batches(size: int) -> Iterator[range]:
    return (range(start, min(start + _BATCH, size + 1)) for start in range(1, size + 1, _BATCH))


async def fill_packed(redis: Redis, size: int) -> None:
    for ids in batches(size):
        snapshots = [CountsSnapshot(id, 1, False, counts_of(id)) for id in ids]
        await buckets.store(
            redis, _EPOCH, await buckets.lease(redis, _EPOCH), snapshots, _LIFETIME_SECONDS
        )


async def fill_plain(redis: Redis, size: int) -> None:
    """Stores a key for each counter. They have no expiry, which would cost them more memory."""
    for ids in batches(size):
        await redis.mset(
            {
                name: n
                for id in ids
                for name, n in zip(redis_keys_of(id), counts_of(id), strict=True)
            }
        )


async def read_at_once(redis: Redis, ids: list[int]) -> dict[int, Counts]:
    """Reads the plain keys with one MGET, which is quickest but which Redis Cluster refuses."""
    found = await redis.mget([name for id in ids for name in redis_keys_of(id)])
    values = map(int, cast("list[bytes]", found))
    return dict(zip(ids, map(Counts, values, values, values, values), strict=True))


async def read_by_thread(redis: Redis, ids: list[int]) -> dict[int, Counts]:
    pipeline = redis.pipeline(transaction=False)
    for id in ids:
        pipeline.mget(redis_keys_of(id))
    found = await pipeline.execute()
    return {id: Counts(*map(int, values)) for id, values in zip(ids, found, strict=True)}


async def used_memory(url: str) -> int:
    """Redis's allocated bytes, asked on a new connection so that no large buffer is counted."""
    async with Redis.from_url(url) as redis:
        return int((await redis.info("memory"))["used_memory"])


async def rate(read: Read, size: int, seconds: float) -> float:
    """How many threads a second `read` reads, in pages of random threads."""
    rng, pages, start = random.Random(), 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        ids = rng.sample(range(1, size + 1), min(limits.THREADS, size))
        found = await read(ids)
        assert len(found) == len(ids)
        assert found[ids[-1]] == counts_of(ids[-1])
        pages += 1
    return pages * len(ids) / elapsed


async def measure(url: str, size: int, seconds: float, report: Report) -> None:
    work, sizes = f"{size:,} threads", []
    for side, fill in (("packed", fill_packed), ("a key a counter", fill_plain)):
        before = await used_memory(url)
        async with Redis.from_url(url, socket_timeout=60) as redis:
            await fill(redis, size)
        sizes.append((await used_memory(url) - before) / size)
        report.figure(work, side, f"{sizes[-1]:.1f} bytes a thread")
    report.ratio("Packed bytes a thread", sizes[0], "≤", 24)
    report.ratio("Memory, a key a counter to packed", sizes[1] / sizes[0])

    async with Redis.from_url(url) as redis:
        report.figure(work, "allocator", (await redis.info("memory"))["mem_allocator"])
        reads: dict[str, Read] = {
            "packed": partial(buckets.read, redis, _EPOCH),
            "an MGET a thread": partial(read_by_thread, redis),
            "one MGET": partial(read_at_once, redis),
        }
        # The layouts alternate, so that other load on the machine slows them all alike.
        rounds = [
            [await rate(read, size, seconds / _ROUNDS) for read in reads.values()]
            for _ in range(_ROUNDS)
        ]
    rates = dict(zip(reads, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    for side, threads in rates.items():
        report.figure("Reads", side, f"{threads * len(Counts._fields):,.0f} counts/s")
        if side != "packed":
            report.ratio(f"Reads, packed to {side}", rates["packed"] / threads)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.counters")
    parser.add_argument("threads", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=5, help="of reads a side; default: 5")
    arguments = parser.parse_args()
    report = Report()
    with (
        tempfile.TemporaryDirectory() as name,
        with_servers(Settings(data_dir=name, database_url=None, redis_url=None)) as running,
    ):
        assert running.redis_url
        asyncio.run(measure(running.redis_url, arguments.threads, arguments.seconds, report))
    print(report)


if __name__ == "__main__":
    main()
