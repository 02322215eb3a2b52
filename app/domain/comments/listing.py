"""Which comments lists show: the public ones, and placeholders with a public one below them."""

from collections.abc import Iterable
from dataclasses import dataclass

from app.domain.comments.paths import TOP


@dataclass(slots=True)
class ListingNode:
    """The part of a comment that listing depends on. A new one starts unlisted."""

    number: int
    parent: int
    path: str
    is_public: bool
    listed: bool = False
    reply_count: int = 0


@dataclass(slots=True)
class ListingChanges:
    changed: dict[int, ListingNode]
    top_level_change: int = 0


def relist(branches: Iterable[ListingNode]) -> ListingChanges:
    """Brings `listed` and `reply_count` in line with `is_public`. Ancestors must be included."""
    by_number = {branch.number: branch for branch in branches}
    relisting = ListingChanges({})
    # A reply has a higher number than its parent, so this goes from the leaves up.
    for number in sorted(by_number, reverse=True):
        branch = by_number[number]
        if branch.listed == (branch.is_public or branch.reply_count > 0):
            continue
        branch.listed = not branch.listed
        relisting.changed[number] = branch
        step = 1 if branch.listed else -1
        if branch.parent == TOP:
            relisting.top_level_change += step
        else:
            parent = relisting.changed[branch.parent] = by_number[branch.parent]
            parent.reply_count += step
    return relisting
