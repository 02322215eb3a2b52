"""Classifier heads: each turns a text's embedding into a score for one label."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from app.domain.moderation.training_examples import LABELS
from app.screening.classifier.encoder import WIDTH, Embedding, Encoder

Vector = NDArray[np.float64]

QUEUE_SCORE, HIDE_SCORE = 0.2, 0.7
# This is below the score that removes a comment, which the model alone must never reach.
HIGHEST_SCORE = 0.9

SHIPPED = Path(__file__).with_name("shipped")

# A change to the passages or to the encoder's rows also makes a new format.
_FORMAT = 1
_DECIMALS = 5
# Each further passage is another chance of a false alarm, so longer texts are discounted.
_LENGTH_DISCOUNT = 0.4


class Thresholds(NamedTuple):
    """The evidence that scores QUEUE_SCORE, and the evidence that scores HIDE_SCORE."""

    queue: float
    hide: float

    def score(self, evidence: float) -> float:
        """Maps evidence to 0..HIGHEST_SCORE: a rank among comments, not a probability."""
        position = (evidence - self.queue) / (self.hide - self.queue)
        if position < 0:
            return QUEUE_SCORE * math.exp(2 * position)
        if position <= 1:
            return QUEUE_SCORE + (HIDE_SCORE - QUEUE_SCORE) * position
        return HIGHEST_SCORE - (HIGHEST_SCORE - HIDE_SCORE) * math.exp(1 - position)


@dataclass(frozen=True, eq=False)
class Head:
    """A linear classifier for one label, with its thresholds."""

    weights: Vector
    # The average ordinary comment. Evidence is measured from it, so that thresholds keep their
    # meaning when the weights are refitted.
    centre: Vector
    thresholds: Thresholds

    def score(self, embedding: Embedding) -> float:
        return self.thresholds.score(evidence(self.weights, self.centre, embedding))

    def to_json(self) -> str:
        stored = {
            "format": _FORMAT,
            **{name: round(value, _DECIMALS) for name, value in self.thresholds._asdict().items()},
            "weights": self.weights.round(_DECIMALS).tolist(),
            "centre": self.centre.round(_DECIMALS).tolist(),
        }
        return json.dumps(stored, separators=(",", ":"), allow_nan=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Raises ValueError if the text is damaged or of another format."""
        try:
            stored = json.loads(text)
            if stored["format"] != _FORMAT:
                raise ValueError(f"its format is {stored['format']!r}, not {_FORMAT}")
            vectors = np.array([stored["weights"], stored["centre"]], np.float64)
            queue, hide = float(stored["queue"]), float(stored["hide"])
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"not a head that this version can read: {error}") from None
        is_valid = vectors.shape == (2, WIDTH) and np.isfinite(vectors).all()
        if not (is_valid and -math.inf < queue < hide < math.inf):
            raise ValueError("not a head that this version can read: its numbers are damaged")
        return cls(vectors[0], vectors[1], Thresholds(queue, hide))


def evidence(weights: Vector, centre: Vector, embedding: Embedding) -> float:
    """Returns the raw output for a text's worst passage, discounted for the text's length.

    It is minus infinity for a text that the model cannot read.
    """
    if not len(embedding):
        return -math.inf
    worst = float(((embedding - centre) @ weights).max())
    return worst - _LENGTH_DISCOUNT * math.log(len(embedding))


@cache
def shipped_head(label: str) -> Head:
    if label not in LABELS:
        raise ValueError(f"there is no head for {label!r}")
    return Head.from_json((SHIPPED / f"{label}.json").read_text("utf-8"))


def score(
    encoder: Encoder, heads: Mapping[str, Head], texts: Sequence[str]
) -> list[dict[str, float]]:
    """Returns each text's scores, under the keys of `heads`. This call blocks."""
    return [
        {label: head.score(embedding) for label, head in heads.items()}
        for embedding in encoder.embed(texts)
    ]
