"""The command line of `scripts/train-heads`."""

import argparse
from pathlib import Path

import numpy as np

from app.domain.moderation.training_examples import LABELS, Example
from app.domain.transfer.records import ImportedComment
from app.screening.classifier.encoder import Encoder
from app.screening.classifier.figures import FlagRates, auc
from app.screening.classifier.fitting import (
    FOLDS,
    NEVER_HELD_OUT,
    ORDINARY_IMPORTANCE,
    Sample,
    assign_folds,
    fit_head,
)
from app.screening.classifier.heads import SHIPPED, Vector
from app.transfer.labelled import read_labelled
from app.transfer.reddit import read_reddit

MODEL = "Xenova/all-MiniLM-L6-v2"
# Examples that the public sets lack. A model wrote and labelled them, so no figure uses them.
SUPPLEMENT = Path(__file__).with_name("model-written.csv")
SUPPLEMENT_IMPORTANCE = 2.0


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train-heads")
    for name in (*LABELS, "thread"):
        parser.add_argument(name, type=Path)
    files = vars(parser.parse_args())
    encoder = Encoder(MODEL)
    ordinary = ordinary_samples(encoder, files["thread"])
    ordinary_scores = []
    for label in LABELS:
        labelled = labelled_samples(encoder, read_labelled(files[label])[label])
        supplement = [
            sample._replace(fold=NEVER_HELD_OUT, importance=SUPPLEMENT_IMPORTANCE)
            for sample in labelled_samples(encoder, read_labelled(SUPPLEMENT)[label])
        ]
        head = fit_head(labelled + ordinary + supplement, prior=None).head
        (SHIPPED / f"{label}.json").write_text(head.to_json() + "\n", "utf-8")

        scores, others = np.split(held_out_scores(labelled + ordinary, supplement), [len(labelled)])
        positive = np.array([sample.is_positive for sample in labelled])
        ordinary_scores.append(others)
        print(f"{label}: AUC {auc(scores[positive], scores[~positive]):.3f}")
        print(f"  Positives (recall) {FlagRates.of(scores[positive])}")
        print(f"  Negatives          {FlagRates.of(scores[~positive])}")
        print(f"  Ordinary comments  {FlagRates.of(others)}")
    print(f"Ordinary comments, both heads: {FlagRates.of(np.max(ordinary_scores, axis=0))}")


def labelled_samples(encoder: Encoder, examples: list[Example]) -> list[Sample]:
    embeddings = encoder.embed([example.text for example in examples])
    folds = assign_folds([example.source or example.text for example in examples])
    return [
        Sample(embedding, example.is_positive, fold)
        for example, embedding, fold in zip(examples, embeddings, folds, strict=True)
    ]


def ordinary_samples(encoder: Encoder, path: Path) -> list[Sample]:
    """A thread's comments as negatives. A branch shares a fold, as replies echo their parents."""
    with path.open("rb") as file:
        comments = [record for record in read_reddit(file) if isinstance(record, ImportedComment)]
    parents = {comment.source_id: comment.parent_source_id for comment in comments}
    texts, branches = [], []
    for comment in comments:
        if comment.body:
            top = comment.source_id
            while parents.get(top):
                top = parents[top]
            texts.append(comment.body)
            branches.append(top)
    return [
        Sample(embedding, False, fold, ORDINARY_IMPORTANCE, calibrates=True)
        for embedding, fold in zip(encoder.embed(texts), assign_folds(branches), strict=True)
    ]


def held_out_scores(samples: list[Sample], supplement: list[Sample]) -> Vector:
    """Scores each sample by a head whose weights and thresholds were fitted without its fold."""
    heads = [
        fit_head([sample for sample in samples if sample.fold != fold] + supplement, None).head
        for fold in range(FOLDS)
    ]
    return np.array([heads[sample.fold].score(sample.embedding) for sample in samples])


if __name__ == "__main__":
    main()
