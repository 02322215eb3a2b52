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
from app.database.redis import RedisUnavailable
from app.domain.comments.records import Thread
from app.domain.counters.records import CountsDelta
from app.services import Services
from app.store.comments import threads
from app.store.counters import thread_counts

_THREADS_PER_TRANSACTION = 500


async def flush_views(services: Services) -> None:
    epoch = await thread_counts.epoch(services.db)
    # Whatever fails, the batches stay for a later flush.
    with suppress(RedisUnavailable, LockTimeout):
        with services.redis.attempt() as redis:
            batches = await pending.claim(redis, epoch)
        deltas = sorted(item for batch in batches for item in batch.deltas.items())
        for chunk in in_batches(deltas, _THREADS_PER_TRANSACTION):
            changed = await _add_to_counts(services, dict(chunk))
            await services.counters.refresh(changed)
            if services.counters.is_behind(changed):
                return
        with services.redis.attempt() as redis:
            await pending.drop(redis, epoch, batches)


async def _add_to_counts(services: Services, deltas: Mapping[int, CountsDelta]) -> set[int]:
    """Adds the deltas that no earlier flush has added. Returns the ids of all threads concerned."""
    found = await threads.by_id(services.db, deltas.keys())
    while True:
        async with services.db.transaction() as db:
            await threads.set_short_lock_timeout(db)
            last_batches = await thread_counts.lock(
                db, locked_ids := _ids_with_merge_targets(found.values())
            )
            # A merge takes these locks too, so what is read now holds until the commit.
            found = await threads.by_id(db, deltas.keys())
            if _ids_with_merge_targets(found.values()) <= locked_ids:
                new = [
                    thread
                    for thread in found.values()
                    if deltas[thread.id].batch > last_batches[thread.id]
                ]
                await thread_counts.add(db, _forward_to_merge_targets(new, deltas))
                return locked_ids


def _ids_with_merge_targets(found: Collection[Thread]) -> set[int]:
    return {id for thread in found for id in (thread.id, thread.merged_into) if id}


def _forward_to_merge_targets(
    found: Collection[Thread], deltas: Mapping[int, CountsDelta]
) -> dict[int, CountsDelta]:
    """A merged thread's delta goes to its target, but its own row records the batch number."""
    sums: dict[int, CountsDelta] = defaultdict(CountsDelta)
    for thread in found:
        delta, target = deltas[thread.id], sums[thread.surviving_id]
        sums[thread.id].batch = delta.batch
        target.views += delta.views
        target.shares += delta.shares
        for number, views in delta.answer_views.items():
            target.answer_views[thread.forward(number).number] += views
    return sums
