"""Which comments a tree includes under its limits, and what it says remains."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.comments.siblings import SiblingPage, Siblings
from app.domain.comments.sorts import Sort
from app.domain.comments.tree import TreeLimits, read_tree
from tests.unit.builders import comment

# Each parent's replies. By weight they come as 4 (2); 5, 7, 9 (4); 6 (6); 8 (8).
REPLIES = {None: [1, 2, 3], 1: [4, 5, 6], 2: [7, 8], 4: [9]}
NO_LIMITS = TreeLimits(first=99, replies=99, depth=99, limit=99)


async def tree_of(replies, limits):
    def page(request):
        parent = request.siblings.parent
        comments = [
            comment(number, parent=parent, reply_count=len(replies.get(number, ())))
            for number in replies.get(parent, ())
        ]
        return SiblingPage(request, comments[: request.size], len(comments) > request.size)

    async def read(*requests):
        return [page(request) for request in requests]

    return await read_tree(Siblings(1, None, Sort.OLD, len(replies[None])), None, limits, read)


@pytest.mark.parametrize(
    ("limits", "numbers", "remaining"),
    [
        ({}, [1, 4, 9, 5, 6, 2, 7, 8, 3], {}),
        ({"first": 1}, [1, 4, 9, 5, 6], {None: 2}),
        ({"replies": 1}, [1, 4, 9, 2, 7, 3], {1: 2, 2: 1}),
        ({"depth": 1}, [1, 2, 3], {1: 3, 2: 2}),
        ({"depth": 2}, [1, 4, 5, 6, 2, 7, 8, 3], {4: 1}),
        ({"limit": 2}, [1, 2], {None: 1, 1: 3, 2: 2}),
        ({"limit": 4}, [1, 4, 2, 3], {1: 2, 2: 2, 4: 1}),
        ({"limit": 6}, [1, 4, 5, 2, 7, 3], {1: 1, 2: 1, 4: 1}),
        ({"limit": 7}, [1, 4, 9, 5, 2, 7, 3], {1: 1, 2: 1}),
    ],
)
async def test_the_lightest_replies_fill_the_limits(limits, numbers, remaining):
    tree = await tree_of(REPLIES, NO_LIMITS._replace(**limits))
    assert [each.number for each in tree.comments] == numbers
    assert {parent: count for parent, count, _ in tree.more} == remaining


async def test_a_more_entry_continues_after_the_last_included_reply():
    tree = await tree_of(REPLIES, NO_LIMITS._replace(limit=4))
    cursors = {parent: cursor for parent, _, cursor in tree.more}
    assert cursors == {1: Siblings(1, 1, Sort.OLD, 3).cursor(comment(4), 0), 2: None, 4: None}


@given(st.lists(st.integers(0, 30), max_size=30), st.tuples(*[st.integers(1, 12)] * 4))
async def test_a_tree_has_no_holes_and_accounts_for_every_reply(parents, limits):
    replies, limits = {None: []}, TreeLimits(*limits)
    for number, parent in enumerate(parents, start=1):
        replies.setdefault(parent % number or None, []).append(number)
    tree = await tree_of(replies, limits)
    remaining = {parent: count for parent, count, _ in tree.more}
    parents = [None, *(each.number for each in tree.comments)]
    assert len(tree.comments) <= limits.limit
    assert all(each.parent in parents for each in tree.comments)
    for parent in parents:
        included = [each.number for each in tree.comments if each.parent == parent]
        assert included == replies.get(parent, [])[: len(included)]
        assert len(included) + remaining.get(parent, 0) == len(replies.get(parent, []))
