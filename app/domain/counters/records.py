"""A thread's counts, and the increments that wait to be added to them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

# GraphQL's largest Int.
MAX_COUNT = 2**31 - 1


class Counts(NamedTuple):
    comments: int = 0
    views: int = 0
    follows: int = 0
    shares: int = 0


class CountsSnapshot(NamedTuple):
    """A thread's counts at one moment. Of two snapshots, the later has the higher version."""

    thread_id: int
    version: int
    is_merged: bool
    counts: Counts


@dataclass
class CountsDelta:
    """What one batch adds to one thread."""

    batch: int = 0
    views: int = 0
    shares: int = 0
    # Views of each answer, by the answer's number.
    answer_views: Counter[int] = field(default_factory=Counter)


def clamp_count(count: int) -> int:
    """Clamps a count to the range from 0 to GraphQL's largest Int."""
    return min(max(count, 0), MAX_COUNT)
