"""Limits a document's depth, fields and aliases. A fragment counts wherever it is spread."""

from typing import NamedTuple

from graphql import (
    DocumentNode,
    ExecutableDefinitionNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    SelectionNode,
    SelectionSetNode,
)

from app.domain import limits
from app.domain.errors import TooCostly


class _Size(NamedTuple):
    depth: int = 0
    fields: int = 0
    aliases: int = 0


_MAX_SIZE = _Size(limits.QUERY_DEPTH, limits.QUERY_FIELDS, limits.QUERY_ALIASES)
_NOUNS = ("levels of nesting", "fields", "aliases")


def check_document_limits(document: DocumentNode) -> int:
    """Raises TooCostly, or returns the field count of the largest operation or fragment.

    It takes linear time, unlike validation, and so runs first.
    """
    measurer, fields = _Measurer(document), 0
    for definition in document.definitions:
        if isinstance(definition, ExecutableDefinitionNode):
            size = measurer.measure(definition.selection_set)
            for actual, limit, noun in zip(size, _MAX_SIZE, _NOUNS, strict=True):
                if actual > limit:
                    raise TooCostly(f"The query has more than {limit:,} {noun}.")
            fields = max(fields, size.fields)
    return fields


class _Measurer:
    """Measures a document's selection sets, visiting each fragment only once."""

    def __init__(self, document: DocumentNode) -> None:
        self._unmeasured = {
            definition.name.value: definition.selection_set
            for definition in document.definitions
            if isinstance(definition, FragmentDefinitionNode)
        }
        self._fragment_sizes: dict[str, _Size] = {}

    def measure(self, selection_set: SelectionSetNode | None) -> _Size:
        if not (selection_set and selection_set.selections):
            return _Size()
        depths, fields, aliases = zip(
            *map(self._measure_selection, selection_set.selections), strict=True
        )
        return _Size(max(depths), sum(fields), sum(aliases))

    def _measure_selection(self, selection: SelectionNode) -> _Size:
        if isinstance(selection, FieldNode):
            inner = self.measure(selection.selection_set)
            return _Size(inner.depth + 1, inner.fields + 1, inner.aliases + bool(selection.alias))
        if isinstance(selection, InlineFragmentNode):
            return self.measure(selection.selection_set)
        assert isinstance(selection, FragmentSpreadNode)
        name = selection.name.value
        if name in self._unmeasured:
            self._fragment_sizes[name] = self.measure(self._unmeasured.pop(name))
        # An unknown fragment, or one that spreads itself, is for validation to report.
        return self._fragment_sizes.get(name, _Size())
