"""What users follow, and how that ranks into their feed."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from app.domain import limits
from app.domain.ids import CommentId
from app.domain.pagination import ListKey

# So that one busy question does not fill a feed.
MAX_ITEMS_PER_QUESTION = 3
_RANK_SCALE = 10**9


class FollowKind(StrEnum):
    TOPIC = auto()
    THREAD = auto()
    USER = auto()


# They multiply an item's score, and a doubling is worth 12 hours.
_WEIGHTS = {FollowKind.TOPIC: 1, FollowKind.USER: 2, FollowKind.THREAD: 4}


class FollowTarget(NamedTuple):
    """Something that can be followed."""

    kind: FollowKind
    id: int


class FeedCandidate(NamedTuple):
    """A question or an answer, in a source's index."""

    seniority: int
    comment: CommentId


class FeedItem(NamedTuple):
    comment: CommentId
    reasons: tuple[FollowKind, ...]


def newest(recent: Mapping[FollowTarget, Sequence[FeedCandidate]]) -> list[FeedItem]:
    """The candidates for a feed."""
    reasons: dict[FeedCandidate, set[FollowKind]] = defaultdict(set)
    for source, activities in recent.items():
        for activity in activities:
            reasons[activity].add(source.kind)
    return [
        FeedItem(activity.comment, tuple(sorted(reasons[activity])))
        for activity in sorted(reasons)[: limits.FEED_ITEMS]
    ]


def ranked(hot_ranks: Sequence[tuple[FeedItem, float]]) -> list[tuple[ListKey, FeedItem]]:
    """Best first. After a merge, one answer can come twice."""
    keyed = sorted((_key(item, hot_rank), item) for item, hot_rank in hot_ranks)
    taken, seen = Counter[int](), set[CommentId]()
    feed = []
    for key, item in keyed:
        if item.comment not in seen and taken[item.comment.thread_id] < MAX_ITEMS_PER_QUESTION:
            taken[item.comment.thread_id] += 1
            seen.add(item.comment)
            feed.append((key, item))
    return feed


def _key(item: FeedItem, hot_rank: float) -> ListKey:
    rank = hot_rank + math.log2(sum(map(_WEIGHTS.__getitem__, item.reasons)))
    return (-round(rank * _RANK_SCALE), *item.comment)
