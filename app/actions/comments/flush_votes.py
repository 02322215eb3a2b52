"""Moves vote rows into comments' counts, and checks that the two agree."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping

from app.actions.write import Write, writing
from app.database.pool import LockTimeout
from app.domain.comments.ranks import VoteTally
from app.domain.comments.records import Thread
from app.domain.events import EventKind
from app.domain.ids import CommentId
from app.services import Services
from app.store.comments import merges, threads, votes

# Keeps transactions short, and an event within what one subscription may load.
BATCH = 500
_MAX_CLAIMS = 20
_FEW_COMMENTS = 50

log = logging.getLogger(__name__)


class _Strayed(Exception):
    """Votes were claimed in these threads, which have been merged into others."""


async def flush_votes(services: Services) -> None:
    """A vote is marked as counted in the transaction that counts it, so it counts exactly once."""
    for scope in await votes.flush_scopes(services.db):
        await _flush(services, scope)


async def _flush(services: Services, scope: int | None) -> None:
    skipped: set[int] = set()
    is_drained = False
    while not is_drained:
        changes: dict[CommentId, VoteTally] = defaultdict(VoteTally)
        try:
            async with writing(services) as write:
                is_drained = await _claim(write, changes, skipped, scope)
                if changes:
                    await threads.give_up_on_slow_locks(write.db)
                    locked = await _lock_threads(write, changes)
                    if merged := {
                        id.thread_id
                        for id in changes
                        if locked[id.thread_id].forward(id.number) != id
                    }:
                        raise _Strayed(merged)
                    await _apply(write, locked, changes)
        except _Strayed as strayed:
            await merges.forward_stray_votes(services.db, strayed.args[0])
            is_drained = False
        except LockTimeout:
            # An import holds a thread. Its votes wait for a later flush, and the others go on.
            skipped |= await threads.locked_by_others(services.db, {id.thread_id for id in changes})
            is_drained = False


async def _claim(
    write: Write, changes: dict[CommentId, VoteTally], skipped: set[int], scope: int | None
) -> bool:
    """Adds to `changes`, and returns whether that was the last of the votes."""
    # While the votes are for a few hot comments, claim on, so that their rows are written once.
    for _ in range(_MAX_CLAIMS):
        claim = await votes.claim_uncounted(write.db, BATCH, skipped, scope)
        for id, change in claim.changes.items():
            changes[id] = changes[id].plus(change)
        if claim.votes < BATCH or len(changes) > _FEW_COMMENTS:
            break
    return claim.votes < BATCH


async def recount(services: Services, ids: Collection[CommentId]) -> None:
    # Looked for without locks, because there should be nothing to find.
    if suspects := await votes.drift(services.db, ids):
        async with writing(services) as write:
            locked = await _lock_threads(write, suspects)
            corrections = await votes.drift(write.db, suspects)
            await _apply(write, locked, corrections)
        log.warning("Corrected the vote counts of %d comments", len(corrections))


async def _lock_threads(write: Write, ids: Collection[CommentId]) -> dict[int, Thread]:
    return await threads.lock(write.db, {id.thread_id for id in ids})


async def _apply(
    write: Write, locked: dict[int, Thread], changes: Mapping[CommentId, VoteTally]
) -> None:
    # Votes can cancel out within one flush.
    changes = {id: change for id, change in changes.items() if any(change)}
    numbers: dict[Thread, list[int]] = defaultdict(list)
    for id in await votes.add_to_counts(write.db, changes):
        numbers[locked[id.thread_id]].append(id.number)
    await write.emit(EventKind.COUNTS_CHANGED, numbers)
