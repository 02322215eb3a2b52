"""How votes become the stored ranks that pages are sorted by."""

import math
from datetime import UTC, datetime
from typing import NamedTuple

# Weights are whole hundredths, so that adding and withdrawing them never drifts.
FULL_WEIGHT = 100

_Z = 1.281551565545  # 80% confidence
_HOT_EPOCH = datetime(2020, 1, 1, tzinfo=UTC)
_SECONDS_WORTH_A_DOUBLING = 43_200


class VoteTally(NamedTuple):
    """A comment's votes. The counts are shown to readers, and the weights decide its ranks."""

    upvotes: int = 0
    downvotes: int = 0
    up_weight: int = 0
    down_weight: int = 0

    @classmethod
    def of_full_votes(cls, upvotes: int, downvotes: int) -> "VoteTally":
        return cls(upvotes, downvotes, upvotes * FULL_WEIGHT, downvotes * FULL_WEIGHT)

    def plus(self, other: "VoteTally") -> "VoteTally":
        return VoteTally(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


class Ranks(NamedTuple):
    """A comment's stored sort values for BEST, HOT and CONTROVERSIAL."""

    best_rank: float
    hot_rank: float
    controversy: float


def rank(tally: VoteTally, created_at: datetime) -> Ranks:
    ups, downs = tally.up_weight / FULL_WEIGHT, tally.down_weight / FULL_WEIGHT
    return Ranks(_best(ups, downs), _hot(ups - downs, created_at), _controversy(ups, downs))


def _best(ups: float, downs: float) -> float:
    """The lower bound of the Wilson interval for the share of upvotes."""
    if not ups:
        return 0.0
    total = ups + downs
    margin = _Z * math.sqrt(ups * downs / total + _Z**2 / 4)
    return (ups + _Z**2 / 2 - margin) / (total + _Z**2)


def _hot(score: float, created_at: datetime) -> float:
    doublings = math.copysign(math.log2(max(abs(score), 1)), score)
    return doublings + (created_at - _HOT_EPOCH).total_seconds() / _SECONDS_WORTH_A_DOUBLING


def _controversy(ups: float, downs: float) -> float:
    if not (ups and downs):
        return 0.0
    return math.pow(ups + downs, min(ups, downs) / max(ups, downs))
