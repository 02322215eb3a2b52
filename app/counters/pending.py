"""Views and shares that wait in Redis for the flush.

Each shard sums them in one hash. The flush sets that aside as a batch, numbered by the shard's
clock, and drops it only once PostgreSQL has it. Until then, every flush gets the same batch.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from redis.asyncio import Redis

from app.counters.shards import SHARDS, TICK, shard_key, shard_of
from app.domain.counters.records import CountsDelta

# What is counted is one of these, or the number of an answer that was viewed.
VIEW, SHARE = "view", "share"

_RECORD = """
local seen, pending, thread, window = KEYS[1], KEYS[2], ARGV[1], tonumber(ARGV[2])
local time = redis.call('TIME')
local now, counted = time[1] * 1000 + math.floor(time[2] / 1000), {}
for i = 3, #ARGV do
    if now - (redis.call('HGET', seen, ARGV[i]) or 0) >= window then
        redis.call('HINCRBY', pending, thread .. ':' .. ARGV[i], 1)
        redis.call('HSET', seen, ARGV[i], string.format('%.0f', now))
        redis.call('PEXPIRE', seen, ARGV[2])
        table.insert(counted, ARGV[i])
    end
end
return counted
"""

_CLAIM = (
    TICK
    + """
local pending, batch, clock = KEYS[1], KEYS[2], KEYS[3]
if redis.call('EXISTS', batch) == 0 and redis.call('EXISTS', pending) == 1 then
    redis.call('RENAME', pending, batch)
    redis.call('HSET', batch, 'number', tick(clock))
end
return redis.call('HGETALL', batch)
"""
)

_DROP = "if redis.call('HGET', KEYS[1], 'number') == ARGV[1] then redis.call('DEL', KEYS[1]) end"


class Batch(NamedTuple):
    shard: int
    number: int
    gains: dict[int, CountsDelta]


async def record(
    redis: Redis, epoch: int, thread_id: int, reader: str, items: Collection[str], seconds: float
) -> set[str]:
    """Counts, and returns, those items that the reader has not been counted for in the seconds."""
    shard = shard_of(thread_id)
    keys = [shard_key(epoch, shard, name) for name in (f"seen:{thread_id}:{reader}", "pending")]
    counted = await redis.eval(_RECORD, len(keys), *keys, thread_id, int(seconds * 1000), *items)
    return {item.decode() for item in counted}


async def claim(redis: Redis, epoch: int) -> list[Batch]:
    pipeline = redis.pipeline(transaction=False)
    for shard in range(SHARDS):
        keys = [shard_key(epoch, shard, name) for name in ("pending", "batch", "clock")]
        pipeline.eval(_CLAIM, len(keys), *keys)
    return [_batch(shard, flat) for shard, flat in enumerate(await pipeline.execute()) if flat]


async def drop(redis: Redis, epoch: int, batches: Collection[Batch]) -> None:
    """Unless another flush has done so, and a later batch has taken the place."""
    pipeline = redis.pipeline(transaction=False)
    for batch in batches:
        pipeline.eval(_DROP, 1, shard_key(epoch, batch.shard, "batch"), batch.number)
    await pipeline.execute()


def _batch(shard: int, flat: list[bytes]) -> Batch:
    sums = dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True))
    number = sums.pop("number")
    gains: dict[int, CountsDelta] = defaultdict(lambda: CountsDelta(number))
    for field, count in sums.items():
        thread_id, item = field.split(":")
        gain = gains[int(thread_id)]
        if item == VIEW:
            gain.views = count
        elif item == SHARE:
            gain.shares = count
        else:
            gain.answer_views[int(item)] = count
    return Batch(shard, number, dict(gains))
