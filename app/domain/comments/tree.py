"""Chooses one screen of a discussion, reading it a level at a time.

Comments of the first level are kept first, and each weighs its position. A reply weighs twice its
parent's weight times its own position, and the lightest replies fill the rest of the budget. A
comment is always heavier than its parent and its earlier siblings, so the choice has no holes.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from app.domain.comments.records import Comment
from app.domain.comments.siblings import SiblingCursor, SiblingPage, SiblingPageRequest, Siblings

# Takes slices, and gives a page for each.
ReadPages = Callable[..., Awaitable[list[SiblingPage]]]


class TreeLimits(NamedTuple):
    first: int
    replies: int
    depth: int
    limit: int


# A parent's number, how many of its replies remain, and the cursor to read on from.
More = tuple[int | None, int, str | None]


@dataclass
class Tree:
    comments: list[Comment] = field(default_factory=list)
    more: list[More] = field(default_factory=list)


# Room for one reply: weight, level, parent and position. Stored reply counts give the weight before
# the reply is read.
_Seat = tuple[int, int, int, int]


async def read_tree(
    root: Siblings, after: SiblingCursor | None, shape: TreeLimits, read: ReadPages
) -> Tree:
    [top] = await read(SiblingPageRequest(root, min(shape.first, shape.limit), after))
    room = shape.limit - len(top.comments)
    pages = {root.parent: top}
    seats: list[_Seat] = []
    parents = list(enumerate(top.comments, start=1))

    for level in range(1, shape.depth):
        seats += [
            (weight * 2 * position, level, parent.number, position)
            for weight, parent in parents
            if parent.reply_count
            for position in range(1, min(parent.reply_count, shape.replies, room) + 1)
        ]
        seats = sorted(seats)[:room]
        won = [seat for seat in seats if seat[1] == level]
        if not won:
            break
        sizes = _last_positions(won)
        slices = [
            SiblingPageRequest(Siblings.under(parent, root.sort), sizes[parent.number])
            for _, parent in parents
            if parent.number in sizes
        ]
        pages |= {page.slice.siblings.parent: page for page in await read(*slices)}
        parents = [
            (weight, pages[parent].comments[position - 1])
            for weight, _, parent, position in won
            if position <= len(pages[parent].comments)
        ]

    tree = Tree()
    _flatten(top, pages, _last_positions(seats) | {root.parent: len(top.comments)}, tree)
    return tree


def _last_positions(seats: list[_Seat]) -> dict[int | None, int]:
    """How many seats each parent has. They must be sorted."""
    return {parent: position for _, _, parent, position in seats}


def _flatten(
    page: SiblingPage,
    pages: dict[int | None, SiblingPage],
    shown: dict[int | None, int],
    tree: Tree,
) -> None:
    siblings = page.slice.siblings
    kept = page.comments[: shown.get(siblings.parent, 0)]
    for comment in kept:
        tree.comments.append(comment)
        if comment.number in pages:
            _flatten(pages[comment.number], pages, shown, tree)
        elif comment.reply_count:
            tree.more.append((comment.number, comment.reply_count, None))
    if page.is_cut_short or len(kept) < len(page.comments):
        remaining = max(siblings.total - page.came_before - len(kept), 1)
        cursor = page.cursor(len(kept) - 1) if kept else None
        tree.more.append((siblings.parent, remaining, cursor))
