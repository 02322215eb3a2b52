"""What viewers have done in the threads on their screens."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from asyncpg import Record

from app.database.pool import Session
from app.database.statements import Query, array_literal, variant
from app.domain.comments.records import Thread, Vote
from app.store.comments import threads

# A thread may have been unstored when its comments were read, and is then found by its key.
_IN_ANY_THREADS = variant(
    "footprints",
    id="coalesce(nullif(id, 0), (SELECT thread_id FROM thread_keys WHERE digest = key_digest))",
)
_IN_ONE_THREAD = variant("footprints", id=":thread_id::bigint")


class VisibleComments:
    """The comments of one thread that a page shows. Many viewers share one."""

    def __init__(self, thread: Thread, numbers: Collection[int]) -> None:
        self.thread = thread
        self.columns = {
            "ids": thread.id,
            "digests": thread.digest,
            "numbers": array_literal(numbers),
            "sizes": len(numbers),
            "lowests": min(numbers, default=1),
            "highests": max(numbers, default=0),
        }


@dataclass(slots=True)
class ViewerState:
    # By (thread id, number). It may include comments that are not on screen.
    votes: dict[tuple[int, int], Vote] = field(default_factory=dict)
    has_written_since: bool = False
    # Than the public does: they have hidden comments or shadow votes there.
    sees_more: bool = False


NO_VIEWER_STATE = ViewerState()


async def read(
    db: Session, viewers: Sequence[tuple[int, list[VisibleComments]]]
) -> list[ViewerState]:
    """A footprint for each (user id, screens), in one statement."""
    places: dict[VisibleComments, int] = {}
    pairs: dict[tuple[int, int], list[int]] = {}
    for index, (user_id, visible) in enumerate(viewers):
        for shown in visible:
            place = places.setdefault(shown, len(places) + 1)
            pairs.setdefault((user_id, place), []).append(index)

    viewer_states = [NO_VIEWER_STATE] * len(viewers)
    if not (visible := list(places)):
        return viewer_states
    if await db.is_sharded():
        rows = await _fetch_by_thread(db, visible, pairs)
    else:
        rows = await _fetch(db, _IN_ANY_THREADS, visible, pairs)
    up, down = Vote.UP, Vote.DOWN
    for user_id, place, last_write, has_hidden, in_shadow, signed_numbers in rows:
        thread = visible[place - 1].thread
        votes = {(thread.id, abs(n) - 1): up if n > 0 else down for n in signed_numbers if n}
        if in_shadow:
            votes |= {(thread.id, number): Vote(value) for number, value in in_shadow}
        for index in pairs[user_id, place]:
            if viewer_states[index] is NO_VIEWER_STATE:
                viewer_states[index] = ViewerState()
            viewer_state = viewer_states[index]
            viewer_state.votes |= votes
            viewer_state.has_written_since |= (last_write or 0) > thread.last_sequence
            viewer_state.sees_more |= bool(has_hidden or in_shadow)
    return viewer_states


async def _fetch_by_thread(
    db: Session, visible: list[VisibleComments], pairs: Collection[tuple[int, int]]
) -> list[Record]:
    ids: list[int | None] = [shown.thread.id for shown in visible]
    if not all(ids):
        stored = await threads.ids_by_digest(db, [shown.thread.digest for shown in visible])
        ids = [known or found for known, found in zip(ids, stored, strict=True)]
    by_thread = defaultdict(list)
    for user_id, place in pairs:
        if id := ids[place - 1]:
            by_thread[id].append((user_id, place))
    return [
        row
        for id, its_pairs in by_thread.items()
        for row in await _fetch(db, _IN_ONE_THREAD, visible, its_pairs, thread_id=id)
    ]


async def _fetch(
    db: Session,
    statement: Query,
    visible: list[VisibleComments],
    pairs: Collection[tuple[int, int]],
    **given: int,
) -> list[Record]:
    """For each (user id, place of a screen). `id` is the SQL for a screen's thread."""
    return await db.fetch(
        statement,
        user_ids=[user_id for user_id, _ in pairs],
        places=[place for _, place in pairs],
        **{name: [shown.columns[name] for shown in visible] for name in visible[0].columns},
        **given,
    )
