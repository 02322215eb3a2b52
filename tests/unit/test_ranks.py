"""The stored ranks that votes and age give a comment."""

from datetime import UTC, datetime, timedelta

import pytest

from app.domain.comments.ranks import VoteTally, rank

NOW = datetime(2024, 5, 1, tzinfo=UTC)


def ranks(upvotes, downvotes, created_at=NOW):
    return rank(VoteTally.of_full_votes(upvotes, downvotes), created_at)


@pytest.mark.parametrize(
    ("votes", "expected"),
    [((1, 0), 0.378447503), ((10, 5), 0.501219563), ((90, 10), 0.854858140), ((0, 7), 0)],
)
def test_best(votes, expected):
    assert ranks(*votes).best_rank == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("votes", "expected"), [((1, 1), 2), ((10, 5), 3.872983346), ((100, 100), 200), ((5, 0), 0)]
)
def test_controversy(votes, expected):
    assert ranks(*votes).controversy == pytest.approx(expected, abs=1e-9)


def test_twelve_hours_are_worth_a_doubling():
    assert ranks(8, 0).hot_rank == ranks(4, 0, NOW + timedelta(hours=12)).hot_rank
    assert ranks(0, 8).hot_rank == ranks(0, 0).hot_rank - 3
