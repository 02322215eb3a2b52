"""Spreads threads over Redis keys. A shard's keys share a hash slot, so one script can use them."""

from app.database.redis import key_prefix

# Changing either of these strands the views that wait in Redis.
SHARDS = 32
# With its header, a bucket then nearly fills a 4,096-byte block of the allocator.
BUCKET_THREADS = 200

# Lua that advances a shard's clock. The clock never falls behind the time of day, so it never
# repeats a number, even after Redis is wiped.
TICK = """
local function tick(clock)
    local time = redis.call('TIME')
    local now = math.max(time[1] * 1e6 + time[2], (redis.call('GET', clock) or 0) + 1)
    now = string.format('%.0f', now)
    redis.call('SET', clock, now)
    return now
end
"""


def shard_of(thread_id: int) -> int:
    return thread_id // BUCKET_THREADS % SHARDS


def shard_key(epoch: int, shard: int, name: str | int) -> str:
    return f"{key_prefix(epoch)}:{{counts{shard}}}:{name}"
