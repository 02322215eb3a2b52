"""Places a classifier head's thresholds where few ordinary comments exceed them."""

import numpy as np

from app.screening.classifier.heads import Thresholds, Vector

# The false alarm rates of one classifier head. Two make 3% and 0.3%, which leaves a margin below
# the promised 5% and 0.5%.
_QUEUED_SHARE, _HIDDEN_SHARE = 0.015, 0.0015
# Fewer comments than this say too little about a rate of one in a thousand.
_MIN_COMMENTS = 1000
_MIN_GAP = 0.5
# Lifts a threshold clear of the comment that set it, and of all that tie with it.
_MARGIN = 1e-3


def calibrate(ordinary: Vector, prior: Thresholds | None) -> Thresholds:
    """Sets thresholds from the held-out evidence of ordinary comments.

    With few such comments, the thresholds can only rise from `prior`.
    """
    # Leave out unreadable comments, or all the false alarms would fall on a site's English ones.
    descending = np.sort(ordinary[np.isfinite(ordinary)])[::-1]
    if prior and not len(descending):
        return prior
    queue, hide = (
        _threshold_for(_QUEUED_SHARE, descending),
        _threshold_for(_HIDDEN_SHARE, descending),
    )
    gap = _MIN_GAP
    if prior and len(descending) < _MIN_COMMENTS:
        queue = max(queue, prior.queue)
        gap = prior.hide - prior.queue
    return Thresholds(queue, max(hide, queue + gap))


def _threshold_for(share: float, descending: Vector) -> float:
    """Returns the threshold that about this share of new comments will exceed.

    A new comment exceeds the kth highest of n with a chance of k / (n + 1).
    """
    rank = max(int(share * (len(descending) + 1)), 1)
    return float(descending[rank - 1]) + _MARGIN
