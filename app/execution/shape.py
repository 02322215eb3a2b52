"""Limits on a document's shape, with its fragments counted wherever they are spread."""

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


_LARGEST = _Size(limits.QUERY_DEPTH, limits.QUERY_FIELDS, limits.QUERY_ALIASES)
_NOUNS = ("levels of nesting", "fields", "aliases")


def check_shape(document: DocumentNode) -> int:
    """Returns the most fields of any operation. Unlike validation, it takes linear time."""
    measurer, fields = _Measurer(document), 0
    for definition in document.definitions:
        if isinstance(definition, ExecutableDefinitionNode):
            size = measurer.of_set(definition.selection_set)
            for found, most, noun in zip(size, _LARGEST, _NOUNS, strict=True):
                if found > most:
                    raise TooCostly(f"The query has more than {most:,} {noun}.")
            fields = max(fields, size.fields)
    return fields


class _Measurer:
    def __init__(self, document: DocumentNode) -> None:
        self._unmeasured = {
            definition.name.value: definition.selection_set
            for definition in document.definitions
            if isinstance(definition, FragmentDefinitionNode)
        }
        self._fragments: dict[str, _Size] = {}

    def of_set(self, selection_set: SelectionSetNode | None) -> _Size:
        if not (selection_set and selection_set.selections):
            return _Size()
        depths, fields, aliases = zip(*map(self._of, selection_set.selections), strict=True)
        return _Size(max(depths), sum(fields), sum(aliases))

    def _of(self, selection: SelectionNode) -> _Size:
        if isinstance(selection, FieldNode):
            inner = self.of_set(selection.selection_set)
            return _Size(inner.depth + 1, inner.fields + 1, inner.aliases + bool(selection.alias))
        if isinstance(selection, InlineFragmentNode):
            return self.of_set(selection.selection_set)
        assert isinstance(selection, FragmentSpreadNode)
        name = selection.name.value
        if name in self._unmeasured:
            self._fragments[name] = self.of_set(self._unmeasured.pop(name))
        # An unknown fragment, or one that spreads itself, is for validation to report.
        return self._fragments.get(name, _Size())
