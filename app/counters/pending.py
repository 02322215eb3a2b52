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

# An item to count is one of these two, or the number of an answer that was viewed.
VIEW, SHARE = "view", "share"

_RECORD_SCRIPT = """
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

_CLAIM_SCRIPT = (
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

_DROP_SCRIPT = (
    "if redis.call('HGET', KEYS[1], 'number') == ARGV[1] then redis.call('DEL', KEYS[1]) end"
)


class Batch(NamedTuple):
    """One shard's views and shares, by thread id, set aside for the flush."""

    shard: int
    number: int
    deltas: dict[int, CountsDelta]


async def record(
    redis: Redis, epoch: int, thread_id: int, reader: str, items: Collection[str], seconds: float
) -> set[str]:
    """Counts, and returns, the items not yet counted for this reader in the last `seconds`."""
    shard = shard_of(thread_id)
    keys = [shard_key(epoch, shard, name) for name in (f"seen:{thread_id}:{reader}", "pending")]
    counted = await redis.eval(
        _RECORD_SCRIPT, len(keys), *keys, thread_id, int(seconds * 1000), *items
    )
    return {item.decode() for item in counted}


async def claim(redis: Redis, epoch: int) -> list[Batch]:
    """Returns each shard's undropped batch or, if it has none, makes one of its pending counts."""
    pipeline = redis.pipeline(transaction=False)
    for shard in range(SHARDS):
        keys = [shard_key(epoch, shard, name) for name in ("pending", "batch", "clock")]
        pipeline.eval(_CLAIM_SCRIPT, len(keys), *keys)
    return [
        _parse_batch(shard, hash_items)
        for shard, hash_items in enumerate(await pipeline.execute())
        if hash_items
    ]


async def drop(redis: Redis, epoch: int, batches: Collection[Batch]) -> None:
    """Deletes flushed batches, but not a later batch that has already taken the place of one."""
    pipeline = redis.pipeline(transaction=False)
    for batch in batches:
        pipeline.eval(_DROP_SCRIPT, 1, shard_key(epoch, batch.shard, "batch"), batch.number)
    await pipeline.execute()


def _parse_batch(shard: int, hash_items: list[bytes]) -> Batch:
    sums = dict(zip(map(bytes.decode, hash_items[::2]), map(int, hash_items[1::2]), strict=True))
    number = sums.pop("number")
    deltas: dict[int, CountsDelta] = defaultdict(lambda: CountsDelta(number))
    for field, count in sums.items():
        thread_id, item = field.split(":")
        delta = deltas[int(thread_id)]
        if item == VIEW:
            delta.views = count
        elif item == SHARE:
            delta.shares = count
        else:
            delta.answer_views[int(item)] = count
    return Batch(shard, number, dict(deltas))
