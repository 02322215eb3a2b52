"""Fits a head to embedded texts, and calibrates it on those that each fold held out."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from app.screening.classifier.calibration import calibrate
from app.screening.classifier.encoder import WIDTH, Embedding
from app.screening.classifier.heads import Head, Vector, evidence
from app.screening.classifier.regression import fit_weights

FOLDS = 5
# The fold of a sample that is always learned from, and never measured.
NEVER_HELD_OUT = -1
# Less than an example's: nobody has checked an ordinary comment, and there are many.
ORDINARY_IMPORTANCE = 0.5

# Pulled harder to its prior, a head learns nothing from 30 examples; less, and it forgets.
_PULL_TO_ZERO, _PULL_TO_PRIOR = 0.5, 0.3


class Sample(NamedTuple):
    embedding: Embedding
    is_positive: bool
    fold: int
    importance: float = 1.0
    calibrates: bool = False


class Fitted(NamedTuple):
    head: Head
    # For each sample, from weights and thresholds that were fitted to the other folds.
    evidence: Vector
    scores: Vector


def deal_folds(groups: Sequence[str]) -> list[int]:
    """Keeps each group whole, and the folds as even as that allows, whatever the order."""
    sizes = Counter(groups)
    loads = [0] * FOLDS
    folds = {}
    for group in sorted(sizes, key=lambda name: (-sizes[name], sha256(name.encode()).digest())):
        folds[group] = fold = loads.index(min(loads))
        loads[fold] += sizes[group]
    return [folds[group] for group in groups]


def fit_head(samples: Sequence[Sample], prior: Head | None) -> Fitted:
    if prior:
        centre, cautious = prior.centre, prior.thresholds
    else:
        ordinary = np.vstack([sample.embedding for sample in samples if sample.calibrates])
        centre, cautious = ordinary.mean(axis=0, dtype=np.float64), None
    folds = np.array([sample.fold for sample in samples])
    calibrates = np.array([sample.calibrates for sample in samples])
    held_out = sorted(set(folds.tolist()) - {NEVER_HELD_OUT})

    found, scores = np.full((2, len(samples)), np.nan)
    for fold in held_out:
        weights = _weights([sample for sample in samples if sample.fold != fold], prior)
        found[folds == fold] = [
            evidence(weights, centre, sample.embedding) for sample in samples if sample.fold == fold
        ]
    for fold in held_out:
        thresholds = calibrate(found[calibrates & (folds != fold)], cautious)
        scores[folds == fold] = [thresholds.score(value) for value in found[folds == fold]]
    head = Head(_weights(samples, prior), centre, calibrate(found[calibrates], cautious))
    return Fitted(head, found, scores)


def _weights(samples: Sequence[Sample], prior: Head | None) -> Vector:
    # A text's label goes to each of its passages, which share its importance.
    counts = np.array([len(sample.embedding) for sample in samples])
    importance = np.array([sample.importance for sample in samples]) / np.maximum(counts, 1)
    return fit_weights(
        np.vstack([sample.embedding for sample in samples]),
        np.repeat([sample.is_positive for sample in samples], counts),
        np.repeat(importance, counts),
        prior.weights if prior else np.zeros(WIDTH),
        _PULL_TO_PRIOR if prior else _PULL_TO_ZERO,
    )
