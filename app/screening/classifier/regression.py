"""Logistic regression with an L2 penalty towards prior weights."""

import numpy as np
from numpy.typing import NDArray

from app.screening.classifier.heads import Vector

_MAX_STEPS = 50
_MIN_STEP_SIZE = 1e-4
# The share of the loss below which a further step is not worth taking.
_TOLERANCE = 1e-5
_INTERCEPT_PENALTY = 1e-3


def fit_weights(
    rows: NDArray[np.float32],
    is_positive: NDArray[np.bool_],
    importance: Vector,
    prior: Vector,
    penalty: float,
) -> Vector:
    """Fits by Newton's method. The intercept is then dropped, as thresholds take its place."""
    design = np.hstack([rows - rows.mean(axis=0), np.ones((len(rows), 1), np.float32)])
    start = np.append(prior, 0)
    penalties = np.append(np.full(len(prior), penalty), _INTERCEPT_PENALTY)
    signs = np.where(is_positive, 1, -1)

    # The matrix stays in single precision, which halves both time and memory.
    def margins(weights: Vector) -> Vector:
        return np.asarray(signs * (design @ weights.astype(np.float32)), np.float64)

    def loss(weights: Vector) -> float:
        log_loss = importance @ np.logaddexp(0, -margins(weights))
        return float(log_loss + penalties @ (weights - start) ** 2 / 2)

    weights = start
    for _ in range(_MAX_STEPS):
        errors = np.exp(-np.logaddexp(0, margins(weights)))
        slopes = (importance * signs * errors).astype(np.float32)
        gradient = penalties * (weights - start) - slopes @ design
        scaled = design * np.sqrt(importance * errors * (1 - errors)).astype(np.float32)[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), gradient)
        before, size = loss(weights), 1.0
        # A full step overshoots where the prior is confidently wrong.
        while size > _MIN_STEP_SIZE and loss(weights - size * step) > before:
            size /= 2
        weights = weights - size * step
        if gradient @ step < _TOLERANCE * before:
            break
    return weights[:-1]
