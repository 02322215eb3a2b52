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

# This size keeps transactions short, and an event within what one subscription may load.
BATCH_SIZE = 500
_MAX_CLAIMS = 20
_MAX_HOT_COMMENTS = 50

log = logging.getLogger(__name__)


class _VotesInMergedThreads(Exception):
    """Rolls back a flush that claimed votes in merged threads. Its argument is their ids."""


async def flush_votes(services: Services) -> None:
    """A vote is marked as counted in the transaction that counts it, so it counts exactly once."""
    for scope in await votes.flush_scopes(services.db):
        await _flush(services, scope)


async def _flush(services: Services, scope: int | None) -> None:
    """Flushes the votes of the thread with the id `scope`, or of all threads if that is None."""
    skipped_threads: set[int] = set()
    is_drained = False
    while not is_drained:
        changes: dict[CommentId, VoteTally] = defaultdict(VoteTally)
        try:
            async with writing(services) as write:
                is_drained = await _claim(write, changes, skipped_threads, scope)
                if changes:
                    await threads.set_short_lock_timeout(write.db)
                    locked = await _lock_threads(write, changes)
                    if merged := {
                        id.thread_id
                        for id in changes
                        if locked[id.thread_id].forward(id.number) != id
                    }:
                        raise _VotesInMergedThreads(merged)
                    await _apply(write, locked, changes)
        except _VotesInMergedThreads as error:
            await merges.forward_stray_votes(services.db, error.args[0])
            is_drained = False
        except LockTimeout:
            # An import holds a thread. Its votes wait for a later flush, and the others go on.
            skipped_threads |= await threads.locked_by_others(
                services.db, {id.thread_id for id in changes}
            )
            is_drained = False


async def _claim(
    write: Write, changes: dict[CommentId, VoteTally], skipped_threads: set[int], scope: int | None
) -> bool:
    """Claims uncounted votes and adds them to `changes`. Returns whether none are left."""
    # While the votes are for a few hot comments, claim more, so that each row is written once.
    for _ in range(_MAX_CLAIMS):
        claim = await votes.claim_uncounted(write.db, BATCH_SIZE, skipped_threads, scope)
        for id, change in claim.changes.items():
            changes[id] = changes[id].plus(change)
        if claim.votes < BATCH_SIZE or len(changes) > _MAX_HOT_COMMENTS:
            break
    return claim.votes < BATCH_SIZE


async def recount(services: Services, ids: Collection[CommentId]) -> None:
    """Corrects the comments whose vote counts differ from their vote rows."""
    # The first check takes no locks, because it should find nothing.
    if drifted := await votes.drift(services.db, ids):
        async with writing(services) as write:
            locked = await _lock_threads(write, drifted)
            corrections = await votes.drift(write.db, drifted)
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
