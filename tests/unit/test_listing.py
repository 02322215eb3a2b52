"""Where replies are placed, and which comments are listed, one at a time and in bulk."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.comments.bulk_placement import NO_PARENT, BulkPlacement, ParentLink
from app.domain.comments.listing import ListingNode, relist
from app.domain.comments.paths import (
    LAST_NUMBER,
    LEVELS,
    depth_of,
    numbers_in,
    parent_of,
    path_under,
    shifted,
)
from app.domain.comments.records import Thread
from app.domain.errors import Locked

EMPTY_THREAD = Thread(1, "key", "key", b"", 0)


@st.composite
def forests(draw):
    """For each comment, its parent's index or NO_PARENT, and whether it is public."""
    # Mostly replies to the latest comment, so that some chains pass the last level.
    steps = draw(st.lists(st.tuples(st.sampled_from([1] * 9 + [2, 5, 99]), st.booleans())))
    chain = [(1, False)] * draw(st.sampled_from([0, LEVELS - 1]))
    return [
        (max(index - back, NO_PARENT), is_public)
        for index, (back, is_public) in enumerate(chain + steps)
    ]


def posted_one_by_one(forest):
    nodes = []
    for number, (parent, is_public) in enumerate(forest, start=1):
        parent_path = "" if parent == NO_PARENT else nodes[parent].path
        nodes.append(ListingNode(number, path_under(parent_path, number), is_public))
        relist(nodes[above - 1] for above in numbers_in(nodes[-1].path))
    return nodes


def check_against_the_definition(nodes):
    for node in nodes:
        subtree = [other for other in nodes if other.path.startswith(node.path)]
        assert node.listed == any(other.is_public for other in subtree)
        replies = [other for other in subtree if other.parent == node.number]
        assert node.reply_count == sum(reply.listed for reply in replies)


def test_a_path_gives_the_parent_the_depth_and_the_ancestors():
    path = path_under(path_under(path_under("", 7), 40), LAST_NUMBER)
    assert (parent_of(path), depth_of(path), numbers_in(path)) == (40, 2, [7, 40, LAST_NUMBER])


@pytest.mark.parametrize("path", ["", path_under("", 7)])
def test_a_question_and_a_top_level_comment_have_no_parent(path):
    assert (parent_of(path), depth_of(path)) == (None, 0)


def test_a_reply_to_the_last_level_becomes_a_sibling():
    path = ""
    for number in range(1, LEVELS + 3):
        path = path_under(path, number)
    assert (parent_of(path), depth_of(path)) == (LEVELS - 1, LEVELS - 1)


def test_a_full_thread_takes_no_comment():
    with pytest.raises(Locked):
        path_under("", LAST_NUMBER + 1)


def test_a_merge_shifts_every_number_of_a_path():
    assert numbers_in(shifted(path_under(path_under("", 1), 35), 100)) == [101, 135]


@given(forests(), st.data())
def test_a_comment_is_listed_while_its_subtree_has_a_public_one(forest, data):
    nodes = posted_one_by_one(forest)
    check_against_the_definition(nodes)
    for node in data.draw(st.lists(st.sampled_from(nodes), max_size=10)) if nodes else ():
        before = sum(each.listed for each in nodes if each.parent is None)
        node.is_public = not node.is_public
        changes = relist(nodes[number - 1] for number in numbers_in(node.path))
        after = sum(each.listed for each in nodes if each.parent is None)
        assert changes.top_level_change == after - before
        check_against_the_definition(nodes)


@given(forests())
def test_an_import_places_and_lists_comments_as_posting_them_would(forest):
    links = [ParentLink(0, public, parent != NO_PARENT, parent, None) for parent, public in forest]
    bulk, posted = BulkPlacement([EMPTY_THREAD], links), posted_one_by_one(forest)
    assert [bulk.at(index)[1] for index in range(len(forest))] == posted
    assert bulk.top_level == [sum(node.listed for node in posted if node.parent is None)]


def test_a_placeholder_above_a_public_reply_counts_as_having_been_public():
    held, reply = posted_one_by_one([(NO_PARENT, False), (0, True)])
    [alone] = posted_one_by_one([(NO_PARENT, False)])
    assert [node.has_been_public for node in (held, reply, alone)] == [True, True, False]
