"""What viewers have done in the threads on their screens."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from app.domain.records import Thread, Vote
from app.store.database import Session
from app.store.overlays import HIDDEN
from app.store.queries import array_literal, query


class Screen:
    """The comments of one thread that a page shows. Many viewers share one."""

    def __init__(self, thread: Thread, numbers: Collection[int]) -> None:
        self.thread = thread
        self.columns = {
            "thread_ids": thread.id,
            "digests": thread.digest,
            "numbers": array_literal(numbers),
            "sizes": len(numbers),
            "lowests": min(numbers, default=1),
            "highests": max(numbers, default=0),
        }


@dataclass(slots=True)
class Footprint:
    # By (thread id, number). It may include comments that are not on screen.
    votes: dict[tuple[int, int], Vote] = field(default_factory=dict)
    has_written_since: bool = False
    # Than the public does: they have hidden comments or shadow votes there.
    sees_more: bool = False


NO_FOOTPRINT = Footprint()


async def read(db: Session, viewers: Sequence[tuple[int, list[Screen]]]) -> list[Footprint]:
    """A footprint for each (user id, screens), in one statement."""
    places: dict[Screen, int] = {}
    pairs: dict[tuple[int, int], list[int]] = {}
    for index, (user_id, screens) in enumerate(viewers):
        for screen in screens:
            place = places.setdefault(screen, len(places) + 1)
            pairs.setdefault((user_id, place), []).append(index)

    footprints = [NO_FOOTPRINT] * len(viewers)
    if not (screens := list(places)):
        return footprints
    rows = await db.fetch(
        query("footprints", hidden=HIDDEN),
        user_ids=[user_id for user_id, _ in pairs],
        places=[place for _, place in pairs],
        **{name: [screen.columns[name] for screen in screens] for name in screens[0].columns},
    )
    up, down = Vote.UP, Vote.DOWN
    for user_id, place, last_write, has_hidden, in_shadow, signed_numbers in rows:
        thread = screens[place - 1].thread
        votes = {(thread.id, abs(n) - 1): up if n > 0 else down for n in signed_numbers if n}
        if in_shadow:
            votes |= {(thread.id, number): Vote(value) for number, value in in_shadow}
        for index in pairs[user_id, place]:
            if footprints[index] is NO_FOOTPRINT:
                footprints[index] = Footprint()
            footprint = footprints[index]
            footprint.votes |= votes
            footprint.has_written_since |= (last_write or 0) > thread.last_sequence
            footprint.sees_more |= bool(has_hidden or in_shadow)
    return footprints
