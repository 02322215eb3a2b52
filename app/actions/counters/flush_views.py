"""Moves views and shares from Redis into PostgreSQL.

A thread's row records the last batch that it has counted, in the write that counts it. A shard's
batches come one at a time with rising numbers, so any step can be repeated, by any process.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress

from app.counters import pending
from app.database.batching import in_batches
from app.database.pool import LockTimeout
from app.database.redis import RedisAway
from app.domain.comments.records import Thread
from app.domain.counters.records import CountsDelta
from app.services import Services
from app.store.comments import threads
from app.store.counters import thread_counts

_THREADS_A_TRANSACTION = 500


async def flush_views(services: Services) -> None:
    epoch = await thread_counts.epoch(services.db)
    # Whatever fails, the batches stay for a later flush.
    with suppress(RedisAway, LockTimeout):
        with services.redis.attempt() as redis:
            batches = await pending.claim(redis, epoch)
        gains = sorted(item for batch in batches for item in batch.gains.items())
        for some in in_batches(gains, _THREADS_A_TRANSACTION):
            changed = await _count(services, dict(some))
            await services.counters.refresh(changed)
            if services.counters.is_behind(changed):
                return
        with services.redis.attempt() as redis:
            await pending.drop(redis, epoch, batches)


async def _count(services: Services, gains: Mapping[int, CountsDelta]) -> set[int]:
    """Returns the threads that have the gains now, whether by this flush or by an earlier one."""
    found = await threads.by_id(services.db, gains.keys())
    while True:
        async with services.db.transaction() as db:
            await threads.give_up_on_slow_locks(db)
            last_batches = await thread_counts.lock(db, homes := _with_targets(found.values()))
            # A merge takes these locks too, so what is read now holds until the commit.
            found = await threads.by_id(db, gains.keys())
            if _with_targets(found.values()) <= homes:
                new = [
                    each for each in found.values() if gains[each.id].batch > last_batches[each.id]
                ]
                await thread_counts.add(db, _forwarded(new, gains))
                return homes


def _with_targets(found: Collection[Thread]) -> set[int]:
    return {id for thread in found for id in (thread.id, thread.merged_into) if id}


def _forwarded(
    found: Collection[Thread], gains: Mapping[int, CountsDelta]
) -> dict[int, CountsDelta]:
    """A merged thread's gain goes to its target, but its own row remembers the batch."""
    sums: dict[int, CountsDelta] = defaultdict(CountsDelta)
    for thread in found:
        gain, home = gains[thread.id], sums[thread.home_id]
        sums[thread.id].batch = gain.batch
        home.views += gain.views
        home.shares += gain.shares
        for number, views in gain.answer_views.items():
            home.answer_views[thread.forward(number).number] += views
    return sums
