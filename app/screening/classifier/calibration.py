"""Places a head's thresholds where few ordinary comments pass them."""

import numpy as np

from app.screening.classifier.heads import Thresholds, Vector

# For one head. Two make 3% and 0.3%, which leaves a margin below the promised 5% and 0.5%.
_QUEUED_SHARE, _HIDDEN_SHARE = 0.015, 0.0015
# Fewer comments say too little about one in a thousand.
_ENOUGH_COMMENTS = 1000
_NARROWEST_GAP = 0.5
# Lifts a threshold clear of the comment that set it, and of all that tie with it.
_CLEARANCE = 1e-3


def calibrate(ordinary: Vector, cautious: Thresholds | None) -> Thresholds:
    """`ordinary` is held-out evidence. With little of it, thresholds only rise from `cautious`."""
    # Counting unreadable comments would let all the false alarms fall on a site's English ones.
    descending = np.sort(ordinary[np.isfinite(ordinary)])[::-1]
    if cautious and not len(descending):
        return cautious
    queue, hide = _passed_by(_QUEUED_SHARE, descending), _passed_by(_HIDDEN_SHARE, descending)
    gap = _NARROWEST_GAP
    if cautious and len(descending) < _ENOUGH_COMMENTS:
        queue = max(queue, cautious.queue)
        gap = cautious.hide - cautious.queue
    return Thresholds(queue, max(hide, queue + gap))


def _passed_by(share: float, descending: Vector) -> float:
    """A new comment passes the kth highest of n with a chance of k / (n + 1)."""
    rank = max(int(share * (len(descending) + 1)), 1)
    return float(descending[rank - 1]) + _CLEARANCE
