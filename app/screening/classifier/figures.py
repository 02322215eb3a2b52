"""How well a classifier head does on comments that it was not fitted to."""

from typing import NamedTuple, Self

import numpy as np

from app.screening.classifier.heads import HIDE_SCORE, QUEUE_SCORE, Vector


class FlagRates(NamedTuple):
    """The fractions of some comments that would be queued and hidden. Queued includes hidden."""

    total: int
    queued: float
    hidden: float

    @classmethod
    def of(cls, scores: Vector) -> Self:
        total = max(len(scores), 1)
        queued, hidden = (scores >= QUEUE_SCORE).sum(), (scores > HIDE_SCORE).sum()
        return cls(len(scores), float(queued / total), float(hidden / total))

    def __str__(self) -> str:
        return f"{self.queued:.1%} queued or hidden, {self.hidden:.2%} hidden, of {self.total:,}"


class Figures(NamedTuple):
    """The held-out evaluation of a refitted classifier head, which `threadline train` prints."""

    label: str
    is_by_source: bool
    auc: float
    recall: FlagRates
    negatives: FlagRates
    ordinary: FlagRates
    # The shipped classifier head's results on the same examples show whether refitting helped.
    shipped_auc: float
    shipped_recall: FlagRates

    def lines(self) -> list[str]:
        method = "by source" if self.is_by_source else "at random"
        no_ordinary = "none given, so the thresholds come from the negatives"
        return [
            f"{self.label}, held out {method}:",
            f"  AUC                {self.auc:.3f}",
            f"  Positives (recall) {self.recall}",
            f"  Negatives          {self.negatives}",
            f"  Ordinary comments  {self.ordinary if self.ordinary.total else no_ordinary}",
            f"  The shipped head   AUC {self.shipped_auc:.3f}; recall {self.shipped_recall}",
        ]


def auc(positives: Vector, negatives: Vector) -> float:
    """The chance that a positive outranks a negative, a tie counting half."""
    ranked = np.sort(negatives)
    beaten = np.searchsorted(ranked, positives, "left") + np.searchsorted(
        ranked, positives, "right"
    )
    return float(beaten.mean() / 2 / len(negatives))
