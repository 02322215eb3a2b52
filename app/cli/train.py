"""`threadline train`: refits a site's classifier heads to its moderators' decisions or a CSV."""

import asyncio
from argparse import Namespace
from pathlib import Path

from app.cli.environment import check_classifier, prepared, with_services
from app.domain.errors import SetupError
from app.domain.moderation.records import ReportReason
from app.domain.moderation.training_examples import LABELS, Example
from app.domain.moderation.verdicts import Signal, SignalKind
from app.services import Services
from app.settings import Settings
from app.store.moderation import classifier_heads, reviews
from app.store.moderation.reviews import DecidedText
from app.transfer.labelled import read_labelled

_MAX_DECISIONS = 20_000
_MAX_ORDINARY = 2_000
_SPAM_SIGNALS = {
    SignalKind.SPAM,
    SignalKind.MANY_LINKS,
    SignalKind.BLOCKED_DOMAIN,
    SignalKind.LISTED_DOMAIN,
    SignalKind.REPEAT,
}


def run(settings: Settings, arguments: Namespace) -> None:
    from_file = _read(arguments.csv) if arguments.csv else None

    if arguments.reset and arguments.dry_run:
        raise SetupError("--reset has no dry run")

    async def reset(services: Services) -> None:
        await classifier_heads.drop_all(services.db, (await services.auth.site(arguments.site)).id)
        print(f"The site {arguments.site} uses the shipped heads.")

    async def refit(services: Services) -> None:
        db, site = services.db, await services.auth.site(arguments.site)
        examples = from_file or _by_label(await reviews.decided_texts(db, site.id, _MAX_DECISIONS))
        ordinary = await reviews.unjudged_texts(db, site.id, _MAX_ORDINARY)
        heads = await asyncio.to_thread(_fit, settings.classifier_model, examples, ordinary)
        if arguments.dry_run:
            print("Nothing was saved.")
            return
        for label, head in heads.items():
            await classifier_heads.save(db, site.id, label, head)
        print(f"The site {site.slug} now uses its own head for {' and '.join(heads)}.")

    if not arguments.reset:
        check_classifier()
    with prepared(settings) as ready:
        with_services(ready, reset if arguments.reset else refit)


def _fit(model: str, examples: dict[str, list[Example]], ordinary: list[str]) -> dict[str, str]:
    """Trains each label that has enough examples, and returns the classifier heads as JSON."""
    # These imports are local because they need the `classifier` extra.
    from app.screening.classifier.encoder import Encoder
    from app.screening.classifier.training import train

    encoder, heads = Encoder(model), {}
    for label, label_examples in examples.items():
        print(f"Reading {len(label_examples) + len(ordinary):,} texts for {label}...", flush=True)
        try:
            trained = train(encoder, label, label_examples, ordinary)
        except SetupError as error:
            print(error)
        else:
            heads[label] = trained.head.to_json()
            print(*trained.figures.lines(), sep="\n")
    if not heads:
        raise SetupError("there are too few examples to train on")
    return heads


def _read(path: Path) -> dict[str, list[Example]]:
    try:
        return read_labelled(path)
    except ValueError as error:
        raise SetupError(f"cannot read {path}: {error}") from None


def _by_label(decided: list[DecidedText]) -> dict[str, list[Example]]:
    """Turns decisions into examples: an approval against both labels, a removal for one of them."""
    examples: dict[str, list[Example]] = {label: [] for label in LABELS}
    for text, was_removed, signals in decided:
        cause = "spam" if any(map(_suggests_spam, signals)) else "toxicity"
        for label in [cause] if was_removed else LABELS:
            examples[label].append(Example(text, was_removed))
    return examples


def _suggests_spam(signal: Signal) -> bool:
    if signal.kind is SignalKind.REPORTS:  # The commonest reason comes first.
        return (signal.detail or "").startswith(ReportReason.SPAM.name)
    return signal.kind in _SPAM_SIGNALS
