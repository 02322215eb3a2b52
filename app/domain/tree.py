"""Chooses one screen of a discussion, reading it a level at a time.

Comments of the first level are kept first, and each weighs its position. A reply weighs twice its
parent's weight times its own position, and the lightest replies fill the rest of the budget. A
comment is always heavier than its parent and its earlier siblings, so the choice has no holes.
"""

import heapq
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from app.domain.pages import Bookmark, Page, Siblings, Slice
from app.domain.records import Comment

ReadPages = Callable[[list[Slice]], Awaitable[list[Page]]]


class Shape(NamedTuple):
    first: int
    replies: int
    depth: int
    limit: int


class More(NamedTuple):
    parent: int
    remaining: int
    cursor: str | None


@dataclass
class Tree:
    comments: list[Comment] = field(default_factory=list)
    more: list[More] = field(default_factory=list)


class _Seat(NamedTuple):
    """Room for one reply. Stored reply counts let it be weighed before it is read."""

    weight: int
    level: int
    parent: int
    position: int


async def read_tree(root: Siblings, after: Bookmark | None, shape: Shape, read: ReadPages) -> Tree:
    [top] = await read([Slice(root, min(shape.first, shape.limit), after)])
    room = shape.limit - len(top.comments)
    pages = {root.parent: top}
    seats: list[_Seat] = []
    parents = list(enumerate(top.comments, start=1))

    for level in range(1, shape.depth):
        wanted = [
            _seats_under(comment, weight, level, shape.replies) for weight, comment in parents
        ]
        seats = [seat for _, seat in zip(range(room), heapq.merge(seats, *wanted), strict=False)]
        won = [seat for seat in seats if seat.level == level]
        if not won:
            break
        sizes = Counter(seat.parent for seat in won)
        slices = [
            Slice(Siblings.under(comment, root.sort), sizes[comment.number])
            for _, comment in parents
            if comment.number in sizes
        ]
        pages |= {page.slice.siblings.parent: page for page in await read(slices)}
        parents = [
            (seat.weight, pages[seat.parent].comments[seat.position - 1])
            for seat in won
            if seat.position <= len(pages[seat.parent].comments)
        ]

    shown = Counter(seat.parent for seat in seats)
    shown[root.parent] = len(top.comments)
    tree = Tree()
    _flatten(top, pages, shown, tree)
    return tree


def _seats_under(parent: Comment, weight: int, level: int, most: int) -> Iterator[_Seat]:
    for position in range(1, min(parent.reply_count, most) + 1):
        yield _Seat(weight * 2 * position, level, parent.number, position)


def _flatten(page: Page, pages: dict[int, Page], shown: Counter[int], tree: Tree) -> None:
    siblings = page.slice.siblings
    kept = page.comments[: shown[siblings.parent]]
    for comment in kept:
        tree.comments.append(comment)
        if comment.number in pages:
            _flatten(pages[comment.number], pages, shown, tree)
        elif comment.reply_count:
            tree.more.append(More(comment.number, comment.reply_count, None))
    if page.is_cut_short or len(kept) < len(page.comments):
        remaining = max(siblings.total - page.came_before - len(kept), 1)
        cursor = page.cursor(len(kept) - 1) if kept else None
        tree.more.append(More(siblings.parent, remaining, cursor))
