"""A Redis cache of the counts in PostgreSQL, packed at 20 bytes a thread.

A bucket is one string: the tick of its shard's clock at which it was made, and then a record for
each thread. A record is only ever replaced by a later version. But a later one may have been served
and then lost with its bucket, so a loader takes a lease (the clock's value) before it reads
PostgreSQL. If a bucket may have been lost since the lease, the loader's records are stored only to
keep older ones out, and are not served.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence

from redis.asyncio import Redis

from app.counters.shards import BUCKET_THREADS, SHARDS, TICK, shard_key, shard_of
from app.domain.counters.records import MAX_COUNT, Counts, CountsSnapshot

_HEADER_BYTES = 8
# A record is the version, comments, views, follows and shares. The top bit of comments means "may
# be served", and the top bit of views means "merged".
_RECORD = struct.Struct(">5I")
_FLAG = MAX_COUNT + 1
_BUCKET_BYTES = _HEADER_BYTES + BUCKET_THREADS * _RECORD.size

_LEASE_SCRIPT = TICK + "return redis.call('GET', KEYS[1]) or tick(KEYS[1])"

_STORE_SCRIPT = (
    TICK
    + """
local lease, lifetime, size = tonumber(ARGV[1]), ARGV[2], ARGV[3]
local is_undisturbed = tonumber(redis.call('GET', KEYS[1]) or 0) == lease
local now = tonumber(tick(KEYS[1]))
local empty, flag = string.rep('\\0', 20), 2^31
for i = 2, #KEYS do
    local bucket, records, is_trusted = KEYS[i], ARGV[i + 2], is_undisturbed
    local header = redis.call('GETRANGE', bucket, 0, 7)
    if header == '' then
        -- At its full size, because Redis doubles a string that grows.
        redis.call('SETRANGE', bucket, size - 1, '\\0')
        redis.call('SETRANGE', bucket, 0, struct.pack('>d', now))
        redis.call('PEXPIRE', bucket, lifetime)
    else
        is_trusted = struct.unpack('>d', header) <= lease
    end
    for at = 1, #records, 22 do
        local offset, version = struct.unpack('>I2I4', records, at)
        local old = redis.call('GETRANGE', bucket, offset, offset + 19)
        local old_version, old_comments = struct.unpack('>I4I4', old)
        -- Versions wrap around.
        local is_newer = old == empty or (version - old_version) % 2^32 < flag
        local record = is_newer and records:sub(at + 2, at + 21) or old
        if is_trusted or old_comments >= flag then
            record = record:sub(1, 4) .. string.char(bit.bor(record:byte(5), 128)) .. record:sub(6)
        end
        redis.call('SETRANGE', bucket, offset, record)
    end
end
"""
)


async def read(redis: Redis, epoch: int, thread_ids: Sequence[int]) -> dict[int, Counts]:
    """Reads cached counts in one round trip. Omits threads that are not cached, or are merged."""
    pipeline = redis.pipeline(transaction=False)
    for id in thread_ids:
        offset = _offset_of(id)
        pipeline.getrange(_bucket_key(epoch, id), offset, offset + _RECORD.size - 1)
    found = {}
    for id, record in zip(thread_ids, await pipeline.execute(), strict=True):
        if record:
            _, comments, views, follows, shares = _RECORD.unpack(record)
            is_served, is_merged = comments & _FLAG, views & _FLAG
            if is_served and not is_merged:
                found[id] = Counts(comments & MAX_COUNT, views, follows, shares)
    return found


async def lease(redis: Redis, epoch: int) -> list[bytes]:
    """Takes a lease on every shard, because the thread of a key may not be known yet."""
    pipeline = redis.pipeline(transaction=False)
    for shard in range(SHARDS):
        pipeline.eval(_LEASE_SCRIPT, 1, shard_key(epoch, shard, "clock"))
    return await pipeline.execute()


async def store(
    redis: Redis,
    epoch: int,
    leases: list[bytes],
    snapshots: Iterable[CountsSnapshot],
    seconds: float,
) -> None:
    """Caches the snapshots. A bucket expires `seconds` after it is made, which bounds staleness."""
    shards: dict[int, dict[str, bytes]] = defaultdict(lambda: defaultdict(bytes))
    for id, version, is_merged, (comments, views, follows, shares) in snapshots:
        record = _RECORD.pack(version % 2**32, comments, views | _FLAG * is_merged, follows, shares)
        shards[shard_of(id)][_bucket_key(epoch, id)] += _offset_of(id).to_bytes(2) + record
    pipeline, lifetime = redis.pipeline(transaction=False), max(int(seconds * 1000), 1)
    for shard, records in shards.items():
        keys = [shard_key(epoch, shard, "clock"), *records]
        arguments = (leases[shard], lifetime, _BUCKET_BYTES)
        pipeline.eval(_STORE_SCRIPT, len(keys), *keys, *arguments, *records.values())
    await pipeline.execute()


def _bucket_key(epoch: int, thread_id: int) -> str:
    return shard_key(epoch, shard_of(thread_id), thread_id // BUCKET_THREADS)


def _offset_of(thread_id: int) -> int:
    return _HEADER_BYTES + thread_id % BUCKET_THREADS * _RECORD.size
