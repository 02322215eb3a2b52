"""The parts of a plan. Each works on a column: one field of all the objects on a level.

A step never reports an error. It marks the run as failed, and the reference executor answers.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter
from types import NoneType
from typing import Any, NamedTuple

import orjson
from graphql import (
    GRAPHQL_MAX_INT,
    GraphQLID,
    GraphQLInt,
    GraphQLLeafType,
    GraphQLString,
    is_enum_type,
    is_specified_scalar_type,
)
from graphql.execution.values import VariableValues
from graphql.pyutils import gather_with_cancel

from app.domain.errors import TooCostly, Unavailable
from app.execution.contract import Context, FactSource

# JSON has no bare NUL, so no text can imitate this.
SLOT_MARK = b"\0"
_CACHED_FACT_VALUES = 16

Column = list[Any]
Transform = Callable[["Run", Column], Awaitable[Column]]


class FactSlot(NamedTuple):
    """How a template fills in a viewer fact, with no resolver."""

    source: FactSource
    # From a value of the fact to its JSON.
    encode: Callable[[Any], bytes]

    @classmethod
    def of(cls, source: FactSource, leaf_type: GraphQLLeafType) -> "FactSlot":
        @lru_cache(maxsize=_CACHED_FACT_VALUES)
        def encode(value: Any) -> bytes:
            return orjson.dumps(None if value is None else leaf_type.coerce_output_value(value))

        return cls(source, encode)


class Step(NamedTuple):
    """One field of a plan."""

    read: Transform
    complete: Transform
    # Whether it, or a step below it, may wait for a loader.
    waits: bool
    is_viewer_field: bool = False
    fact_slot: FactSlot | None = None

    async def column(self, run: "Run", sources: Column) -> Column:
        if self.is_viewer_field and run.slots is not None:
            first = len(run.slots)
            run.slots += [(self, source) for source in sources]
            marked = SLOT_MARK + b"%d" + SLOT_MARK
            return [orjson.Fragment(marked % slot) for slot in range(first, len(run.slots))]
        return await self.complete(run, await self.read(run, sources))


@dataclass(slots=True)
class Run:
    """One execution of a plan. Resolvers get it as their `ResolverInfo`."""

    context: Context
    variables: VariableValues
    # The viewer fields left open, each with its object. None: they are resolved in place.
    slots: list[tuple[Step, object]] | None = field(default_factory=list)
    has_failed: bool = False

    def without_errors(self, values: Column) -> Column:
        """The run goes on, so that a query over the budget is refused here, where that is quick."""
        if not any(issubclass(kind, Exception) for kind in set(map(type, values))):
            return values
        for value in values:
            if isinstance(value, TooCostly | Unavailable):
                raise value
        self.has_failed = True
        return [None if isinstance(value, Exception) else value for value in values]


def constant(value: object) -> Transform:
    async def read(run: Run, sources: Column) -> Column:
        return [value] * len(sources)

    return read


async def unchanged(run: Run, values: Column) -> Column:
    return values


def attribute(name: str) -> Transform:
    get = attrgetter(name)

    async def read(run: Run, sources: Column) -> Column:
        return list(map(get, sources))

    return read


def resolver(
    function: Callable[..., Any],
    arguments: Callable[[Run], dict[str, Any]],
    *,
    is_async: bool,
) -> Transform:
    """Gives an exception as a value."""

    async def call(run: Run, sources: Column) -> Column:
        try:
            given = arguments(run)
            if not is_async:
                return [function(source, **given) for source in sources]
            # Only side by side do the calls share a loader's batch.
            if len(sources) > 1:
                calls = (function(source, **given) for source in sources)
                return await asyncio.gather(*calls, return_exceptions=True)
            return [await function(source, **given) for source in sources]
        except Exception as error:
            return [error] * len(sources)

    return call


def checked(read: Transform) -> Transform:
    async def read_checked(run: Run, sources: Column) -> Column:
        return run.without_errors(await read(run, sources))

    return read_checked


def present(complete: Transform, is_required: bool) -> Transform:
    """Passes on only the values that are not null."""

    async def complete_present(run: Run, values: Column) -> Column:
        if NoneType not in set(map(type, values)):
            return await complete(run, values) if values else []
        found = [value for value in values if value is not None]
        run.has_failed |= is_required
        completed = iter(await complete(run, found) if found else ())
        return [None if value is None else next(completed) for value in values]

    return complete_present


def leaves(leaf_type: GraphQLLeafType) -> Transform:
    coerce = leaf_type.coerce_output_value

    async def texts(run: Run, values: Column) -> Column:
        if set(map(type, values)) != {str}:
            values = list(map(coerce, values))
        run.context.budget.spend_characters(sum(map(len, values)))
        return values

    async def of_few_kinds(run: Run, values: Column) -> Column:
        coerced = {value: coerce(value) for value in set(values)}
        return list(map(coerced.__getitem__, values))

    async def integers(run: Run, values: Column) -> Column:
        fit = set(map(type, values)) == {int} and max(map(abs, values)) <= GRAPHQL_MAX_INT
        return values if fit else list(map(coerce, values))

    async def others(run: Run, values: Column) -> Column:
        return list(map(coerce, values))

    if leaf_type in (GraphQLString, GraphQLID):
        return texts
    if leaf_type is GraphQLInt:
        return integers
    return (
        of_few_kinds if is_enum_type(leaf_type) or is_specified_scalar_type(leaf_type) else others
    )


def lists(complete_items: Transform) -> Transform:
    async def complete(run: Run, values: Column) -> Column:
        items = iter(await complete_items(run, run.without_errors(list(chain(*values)))))
        return [list(islice(items, len(value))) for value in values]

    return complete


def objects(steps: Mapping[str, Step]) -> Transform:
    waiting = [key for key, step in steps.items() if step.waits]
    blank = dict.fromkeys(steps)

    async def complete(run: Run, sources: Column) -> Column:
        run.context.budget.spend_values(len(steps) * len(sources))
        columns = {}
        if len(waiting) > 1:
            calls = (steps[key].column(run, sources) for key in waiting)
            columns = dict(zip(waiting, await gather_with_cancel(*calls), strict=True))
        # Filling in copies of one dict is quicker than building each.
        rows = [blank.copy() for _ in sources]
        for key, step in steps.items():
            column = columns.get(key) or await step.column(run, sources)
            for row, value in zip(rows, column, strict=True):
                row[key] = value
        return rows

    return complete


def by_type(transforms: Mapping[type, Transform]) -> Transform:
    async def complete(run: Run, values: Column) -> Column:
        groups = defaultdict(list)
        for value in values:
            groups[type(value)].append(value)
        completed = {
            kind: iter(await transforms[kind](run, group)) for kind, group in groups.items()
        }
        return [next(completed[type(value)]) for value in values]

    return complete
