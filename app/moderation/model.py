"""The local classifier, loaded when it is first needed. Its packages are an optional extra."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from app.domain.examples import LABELS
from app.domain.verdicts import Signal, SignalKind

if TYPE_CHECKING:
    from app.moderation.classifier.encoder import Encoder


class LocalModel:
    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def _encoder(self) -> "Encoder":
        from app.moderation.classifier.encoder import Encoder

        return Encoder(self._name)

    def signals(self, texts: Sequence[str], own_heads: Mapping[str, str]) -> list[list[Signal]]:
        """Blocks. A site's own heads, as JSON by label, take the place of the shipped ones."""
        from app.moderation.classifier.heads import Head, score, shipped_head

        heads = {
            label: Head.from_json(own_heads[label]) if label in own_heads else shipped_head(label)
            for label in LABELS
        }
        return [
            [Signal(SignalKind(label), round(value, 3)) for label, value in scores.items()]
            for scores in score(self._encoder, heads, texts)
        ]
