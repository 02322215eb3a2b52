"""Refits a shipped classifier head to a site's own examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.domain.errors import SetupError
from app.domain.moderation.training_examples import Example
from app.screening.classifier.encoder import Encoder
from app.screening.classifier.figures import Figures, FlagRates, auc
from app.screening.classifier.fitting import ORDINARY_IMPORTANCE, Sample, assign_folds, fit_head
from app.screening.classifier.heads import Head, evidence, shipped_head
from app.screening.classifier.passages import passages_of

MIN_PER_CLASS = 10


class Trained(NamedTuple):
    head: Head
    figures: Figures


def train(
    encoder: Encoder, label: str, examples: Sequence[Example], ordinary: Sequence[str]
) -> Trained:
    """Refits and evaluates the classifier head of one label. This call blocks.

    If a text repeats, its last example counts. Raises SetupError if there are too few.
    """
    # A repeated text would be on both sides of a split, and flatter the figures.
    by_text = {example.text: example for example in examples}
    examples = sorted(by_text.values())
    ordinary = sorted(set(ordinary) - by_text.keys())
    _require_both_classes(label, examples)

    folds, is_by_source = _folds(examples)
    embeddings = encoder.embed([example.text for example in examples])
    samples = [
        Sample(
            embedding, example.is_positive, fold, calibrates=not (ordinary or example.is_positive)
        )
        for example, embedding, fold in zip(examples, embeddings, folds, strict=True)
    ] + [
        Sample(embedding, False, fold, ORDINARY_IMPORTANCE, calibrates=True)
        for embedding, fold in zip(encoder.embed(ordinary), assign_folds(ordinary), strict=True)
    ]
    shipped = shipped_head(label)
    fitted = fit_head(samples, shipped)

    positive = np.array([example.is_positive for example in examples])
    held_out, scores = fitted.evidence[: len(examples)], fitted.scores[: len(examples)]
    shipped_evidence = np.array(
        [evidence(shipped.weights, shipped.centre, rows) for rows in embeddings]
    )
    figures = Figures(
        label=label,
        is_by_source=is_by_source,
        auc=auc(held_out[positive], held_out[~positive]),
        recall=FlagRates.of(scores[positive]),
        negatives=FlagRates.of(scores[~positive]),
        ordinary=FlagRates.of(fitted.scores[len(examples) :]),
        shipped_auc=auc(shipped_evidence[positive], shipped_evidence[~positive]),
        shipped_recall=FlagRates.of(
            np.array([*map(shipped.thresholds.score, shipped_evidence[positive])])
        ),
    )
    return Trained(fitted.head, figures)


def _require_both_classes(label: str, examples: Sequence[Example]) -> None:
    readable = [example.is_positive for example in examples if passages_of(example.text)]
    positives, negatives = readable.count(True), readable.count(False)
    if min(positives, negatives) < MIN_PER_CLASS:
        raise SetupError(
            f"Too few examples to train the {label} head: it needs {MIN_PER_CLASS} positive"
            f" and {MIN_PER_CLASS} negative, all different and in English,"
            f" and has {positives} and {negatives}."
        )


def _folds(examples: Sequence[Example]) -> tuple[list[int], bool]:
    """Returns each example's fold, and whether the split is by source.

    It is by source unless that would leave a fold with only one class to learn from.
    """
    if any(example.source for example in examples):
        folds = assign_folds([example.source or example.text for example in examples])
        pairs = {
            (example.is_positive, fold)
            for example, fold in zip(examples, folds, strict=True)
            if passages_of(example.text)
        }
        classes = [is_positive for is_positive, _ in pairs]
        if min(classes.count(True), classes.count(False)) > 1:
            return folds, True
    return assign_folds([example.text for example in examples]), False
