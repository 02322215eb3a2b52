"""How a viewer's hidden comments, shadow edits and shadow votes change what they see."""

import pytest

from app.domain.comments.overlay import Overlay, ShadowEdit, ShadowVote
from app.domain.comments.records import State, Vote
from app.domain.comments.siblings import SiblingCursor, SiblingPageRequest, Siblings
from app.domain.comments.sorts import Sort, sort_key
from tests.unit.builders import LONG_AGO, comment, held, shadowed, thread

EDIT = ShadowEdit("edited", "<p>edited</p>", LONG_AGO)


def overlay_of(*comments, **fields):
    overlay = Overlay(**fields)
    for each in comments:
        overlay.add_to_lists(each)
    return overlay


def cursor_at(number):
    return SiblingCursor(sort_key(comment(number), Sort.OLD), 0)


def test_a_hidden_reply_is_listed_and_counted_in_its_parent():
    parent = comment(1, reply_count=2)
    reply = held(4, under=parent)
    overlay = overlay_of(parent, reply)
    assert overlay.apply_to_comment(parent) == parent._replace(reply_count=3)
    assert overlay.apply_to_comment(reply) == reply._replace(listed=True, was_public=True)
    assert overlay.apply_to_comment(comment(2)) == comment(2)
    assert overlay.apply_to_thread(thread()) == thread()


def test_a_held_comment_lengthens_the_list_but_only_a_shadowed_one_is_counted():
    overlay = overlay_of(held(1), shadowed(2), shadowed_comments=1)
    seen = overlay.apply_to_thread(thread(comment_count=10, top_level_count=5))
    assert (seen.comment_count, seen.top_level_count) == (11, 7)


@pytest.mark.parametrize(("hidden", "title"), [(shadowed, "Why?"), (held, None)])
def test_only_a_shadowed_question_gives_its_thread_a_title(hidden, title):
    overlay = overlay_of(hidden(0, body="Why?\n\nDetails"))
    assert overlay.apply_to_thread(thread(is_question=True)) == thread(
        is_question=True, title=title
    )


@pytest.mark.parametrize(
    ("page", "public", "expected"),
    [
        ({"size": 9}, [1, 3, 5], [1, 2, 3, 4, 5]),
        ({"size": 2}, [1, 3], [1, 2]),
        ({"size": 9, "after": cursor_at(2)}, [3, 5], [3, 4, 5]),
        ({"size": 9, "before": cursor_at(4)}, [1, 3], [1, 2, 3]),
        ({"size": 2, "from_end": True}, [5, 3], [5, 4]),
    ],
)
def test_hidden_comments_take_their_places_in_a_page(page, public, expected):
    request = SiblingPageRequest(Siblings(1, None, Sort.OLD, 5), **page)
    rows = overlay_of(held(2), held(4)).apply_to_rows(
        request, [comment(number) for number in public]
    )
    assert [row.number for row in rows] == expected


def test_a_shadow_edit_looks_like_a_revision_but_revives_no_deleted_comment():
    overlay, deleted = Overlay(edits={1: EDIT}), comment(state=State.DELETED, body=None)
    seen = overlay.apply_to_comment(comment())
    assert (seen.body, seen.body_html, seen.edited_at, seen.revision) == (*EDIT, 2)
    assert overlay.apply_to_comment(deleted) == deleted


@pytest.mark.parametrize(
    ("vote", "counted", "counts"),
    [
        (Vote.UP, Vote.NONE, (6, 2)),
        (Vote.UP, Vote.UP, (5, 2)),
        (Vote.DOWN, Vote.UP, (4, 3)),
        (Vote.NONE, Vote.DOWN, (5, 1)),
    ],
)
def test_a_shadow_vote_replaces_the_counted_vote_but_not_the_sort_score(vote, counted, counts):
    overlay = Overlay(votes={1: ShadowVote(vote, counted)})
    seen = overlay.apply_to_comment(comment(upvotes=5, downvotes=2, score=3))
    assert (seen.upvotes, seen.downvotes, seen.score) == (*counts, 3)
