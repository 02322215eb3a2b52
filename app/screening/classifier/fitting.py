"""Fits a classifier head to embedded texts, and calibrates it by cross-validation."""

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
# An ordinary comment weighs less than an example: nobody has checked it, and there are many.
ORDINARY_IMPORTANCE = 0.5

# L2 penalties. With a stronger one towards the prior, a classifier head learns nothing from 30
# examples; with a weaker one, it forgets the prior.
_PENALTY_TO_ZERO, _PENALTY_TO_PRIOR = 0.5, 0.3


class Sample(NamedTuple):
    embedding: Embedding
    is_positive: bool
    fold: int
    importance: float = 1.0
    # Whether the sample is among the ordinary comments that set the thresholds.
    calibrates: bool = False


class Fitted(NamedTuple):
    head: Head
    # Each sample's evidence and score, from weights and thresholds fitted to the other folds.
    evidence: Vector
    scores: Vector


def assign_folds(groups: Sequence[str]) -> list[int]:
    """Assigns folds, keeping each group whole and the folds even. Input order has no effect."""
    sizes = Counter(groups)
    fold_sizes = [0] * FOLDS
    folds = {}
    for group in sorted(sizes, key=lambda name: (-sizes[name], sha256(name.encode()).digest())):
        folds[group] = fold = fold_sizes.index(min(fold_sizes))
        fold_sizes[fold] += sizes[group]
    return [folds[group] for group in groups]


def fit_head(samples: Sequence[Sample], prior: Head | None) -> Fitted:
    if prior:
        centre, prior_thresholds = prior.centre, prior.thresholds
    else:
        ordinary = np.vstack([sample.embedding for sample in samples if sample.calibrates])
        centre, prior_thresholds = ordinary.mean(axis=0, dtype=np.float64), None
    folds = np.array([sample.fold for sample in samples])
    calibrates = np.array([sample.calibrates for sample in samples])
    held_out = sorted(set(folds.tolist()) - {NEVER_HELD_OUT})

    out_of_fold, scores = np.full((2, len(samples)), np.nan)
    for fold in held_out:
        weights = _weights([sample for sample in samples if sample.fold != fold], prior)
        out_of_fold[folds == fold] = [
            evidence(weights, centre, sample.embedding) for sample in samples if sample.fold == fold
        ]
    for fold in held_out:
        thresholds = calibrate(out_of_fold[calibrates & (folds != fold)], prior_thresholds)
        scores[folds == fold] = [thresholds.score(value) for value in out_of_fold[folds == fold]]
    head = Head(
        _weights(samples, prior), centre, calibrate(out_of_fold[calibrates], prior_thresholds)
    )
    return Fitted(head, out_of_fold, scores)


def _weights(samples: Sequence[Sample], prior: Head | None) -> Vector:
    # A text's label goes to each of its passages, which share its importance.
    counts = np.array([len(sample.embedding) for sample in samples])
    importance = np.array([sample.importance for sample in samples]) / np.maximum(counts, 1)
    return fit_weights(
        np.vstack([sample.embedding for sample in samples]),
        np.repeat([sample.is_positive for sample in samples], counts),
        np.repeat(importance, counts),
        prior.weights if prior else np.zeros(WIDTH),
        _PENALTY_TO_PRIOR if prior else _PENALTY_TO_ZERO,
    )
