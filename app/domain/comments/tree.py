"""Chooses which comments of a discussion one tree holds, reading a level at a time.

Comments of the first level are kept first, and each weighs its position. A reply weighs twice its
parent's weight times its own position, and the lightest replies fill the rest of the budget. A
comment is always heavier than its parent and its earlier siblings, so the choice has no holes.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from app.domain.comments.records import Comment
from app.domain.comments.siblings import SiblingCursor, SiblingPage, SiblingPageRequest, Siblings

# Takes any number of page requests, and returns a page for each.
ReadPages = Callable[..., Awaitable[list[SiblingPage]]]


class TreeLimits(NamedTuple):
    """The maxima for top-level comments, replies to one comment, levels, and comments in all."""

    first: int
    replies: int
    depth: int
    limit: int


# A parent's number, how many of its replies remain, and the cursor to read on from.
MoreEntry = tuple[int | None, int, str | None]


@dataclass
class Tree:
    """The chosen comments in depth-first order, and an entry for each list that has more."""

    comments: list[Comment] = field(default_factory=list)
    more: list[MoreEntry] = field(default_factory=list)


# A reply that may be included: its weight, level, parent's number and position among its siblings.
# Stored reply counts give all four before the reply is read.
_Candidate = tuple[int, int, int, int]


async def read_tree(
    root: Siblings, after: SiblingCursor | None, limits: TreeLimits, read: ReadPages
) -> Tree:
    [top] = await read(SiblingPageRequest(root, min(limits.first, limits.limit), after))
    reply_budget = limits.limit - len(top.comments)
    pages = {root.parent: top}
    candidates: list[_Candidate] = []
    parents = list(enumerate(top.comments, start=1))

    for level in range(1, limits.depth):
        candidates += [
            (weight * 2 * position, level, parent.number, position)
            for weight, parent in parents
            if parent.reply_count
            for position in range(1, min(parent.reply_count, limits.replies, reply_budget) + 1)
        ]
        candidates = sorted(candidates)[:reply_budget]
        chosen = [candidate for candidate in candidates if candidate[1] == level]
        if not chosen:
            break
        sizes = _reply_counts(chosen)
        requests = [
            SiblingPageRequest(Siblings.under(parent, root.sort), sizes[parent.number])
            for _, parent in parents
            if parent.number in sizes
        ]
        pages |= {page.request.siblings.parent: page for page in await read(*requests)}
        parents = [
            (weight, pages[parent].comments[position - 1])
            for weight, _, parent, position in chosen
            if position <= len(pages[parent].comments)
        ]

    tree = Tree()
    _flatten(top, pages, _reply_counts(candidates) | {root.parent: len(top.comments)}, tree)
    return tree


def _reply_counts(candidates: list[_Candidate]) -> dict[int | None, int]:
    """How many candidates each parent has. The candidates must be sorted."""
    return {parent: position for _, _, parent, position in candidates}


def _flatten(
    page: SiblingPage,
    pages: dict[int | None, SiblingPage],
    counts: dict[int | None, int],
    tree: Tree,
) -> None:
    siblings = page.request.siblings
    included = page.comments[: counts.get(siblings.parent, 0)]
    for comment in included:
        tree.comments.append(comment)
        if comment.number in pages:
            _flatten(pages[comment.number], pages, counts, tree)
        elif comment.reply_count:
            tree.more.append((comment.number, comment.reply_count, None))
    if page.has_more or len(included) < len(page.comments):
        remaining = max(siblings.total - page.came_before - len(included), 1)
        cursor = page.cursor(len(included) - 1) if included else None
        tree.more.append((siblings.parent, remaining, cursor))
