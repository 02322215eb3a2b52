"""The building blocks of a plan.

A plan runs breadth first. A column is a list with one value for each object on a level of the
response, and a transform maps a column to another of the same length. Most functions here build a
transform.

A step never reports a field error. It flags the run as failed, and the operation then falls back to
the reference executor.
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

# Surrounds a slot's number in an encoded response. JSON has no bare NUL, so no text can imitate it.
SLOT_DELIMITER = b"\0"
_CACHED_FACT_VALUES = 16

Column = list[Any]
Transform = Callable[["PlanRun", Column], Awaitable[Column]]


class FactSlot(NamedTuple):
    """How a template fills in a viewer fact, with no resolver."""

    source: FactSource
    # Encodes a value of the fact as JSON.
    encode: Callable[[Any], bytes]

    @classmethod
    def of(cls, source: FactSource, leaf_type: GraphQLLeafType) -> "FactSlot":
        @lru_cache(maxsize=_CACHED_FACT_VALUES)
        def encode(value: Any) -> bytes:
            return orjson.dumps(None if value is None else leaf_type.coerce_output_value(value))

        return cls(source, encode)


class Step(NamedTuple):
    """One field of a plan."""

    # Maps parent objects to the field's raw values.
    resolve: Transform
    # Maps raw values to the response's values, running any sub-selection.
    complete: Transform
    # Whether this step, or one below it, may wait for a dataloader.
    may_wait: bool
    is_viewer_field: bool = False
    fact_slot: FactSlot | None = None

    async def column(self, run: "PlanRun", sources: Column) -> Column:
        """Returns the field's value for each parent object, or slots for a viewer field."""
        if self.is_viewer_field and run.slots is not None:
            first = len(run.slots)
            run.slots += [(self, source) for source in sources]
            placeholder = SLOT_DELIMITER + b"%d" + SLOT_DELIMITER
            return [orjson.Fragment(placeholder % slot) for slot in range(first, len(run.slots))]
        return await self.complete(run, await self.resolve(run, sources))


@dataclass(slots=True)
class PlanRun:
    """One execution of a plan. Resolvers get it as their `ResolverInfo`."""

    context: Context
    variables: VariableValues
    # The viewer fields left for a template to fill in, each with its parent object. If this is
    # None, viewer fields are resolved like any others.
    slots: list[tuple[Step, object]] | None = field(default_factory=list)
    has_failed: bool = False

    def without_errors(self, values: Column) -> Column:
        """Replaces exceptions with None and fails the run, but raises TooCostly and Unavailable.

        A failed run goes on, so that a query over the budget is refused here, where that is quick,
        and not by the reference executor.
        """
        if not any(issubclass(value_type, Exception) for value_type in set(map(type, values))):
            return values
        for value in values:
            if isinstance(value, TooCostly | Unavailable):
                raise value
        self.has_failed = True
        return [None if isinstance(value, Exception) else value for value in values]


def constant(value: object) -> Transform:
    """Resolves to the same value for every parent."""

    async def resolve(run: PlanRun, sources: Column) -> Column:
        return [value] * len(sources)

    return resolve


async def unchanged(run: PlanRun, values: Column) -> Column:
    return values


def attribute(name: str) -> Transform:
    """Resolves a field that has no resolver, by reading each parent's attribute."""
    get = attrgetter(name)

    async def resolve(run: PlanRun, sources: Column) -> Column:
        return list(map(get, sources))

    return resolve


def resolver(
    function: Callable[..., Any],
    arguments: Callable[[PlanRun], dict[str, Any]],
    *,
    is_async: bool,
) -> Transform:
    """Calls a resolver for each parent. An exception is put in the column, and not raised."""

    async def call(run: PlanRun, sources: Column) -> Column:
        try:
            kwargs = arguments(run)
            if not is_async:
                return [function(source, **kwargs) for source in sources]
            # The calls must be concurrent to share a dataloader's batch.
            if len(sources) > 1:
                calls = (function(source, **kwargs) for source in sources)
                return await asyncio.gather(*calls, return_exceptions=True)
            return [await function(source, **kwargs) for source in sources]
        except Exception as error:
            return [error] * len(sources)

    return call


def catch_errors(resolve: Transform) -> Transform:
    """Wraps a transform whose column may hold exceptions. See `PlanRun.without_errors`."""

    async def resolve_and_catch(run: PlanRun, sources: Column) -> Column:
        return run.without_errors(await resolve(run, sources))

    return resolve_and_catch


def skip_nulls(complete: Transform, is_required: bool) -> Transform:
    """Completes only the values that are not null. A null in a required field fails the run."""

    async def complete_non_null(run: PlanRun, values: Column) -> Column:
        if NoneType not in set(map(type, values)):
            return await complete(run, values) if values else []
        non_null = [value for value in values if value is not None]
        run.has_failed |= is_required
        completed = iter(await complete(run, non_null) if non_null else ())
        return [None if value is None else next(completed) for value in values]

    return complete_non_null


def leaves(leaf_type: GraphQLLeafType) -> Transform:
    """Serialises scalars or enums, with as few calls to the type's coercion as it can."""
    coerce = leaf_type.coerce_output_value

    async def strings(run: PlanRun, values: Column) -> Column:
        if set(map(type, values)) != {str}:
            values = list(map(coerce, values))
        run.context.budget.spend_characters(sum(map(len, values)))
        return values

    # Enums and Booleans have few distinct values, so each is coerced only once.
    async def distinct_values(run: PlanRun, values: Column) -> Column:
        coerced = {value: coerce(value) for value in set(values)}
        return list(map(coerced.__getitem__, values))

    async def integers(run: PlanRun, values: Column) -> Column:
        all_in_range = set(map(type, values)) == {int} and max(map(abs, values)) <= GRAPHQL_MAX_INT
        return values if all_in_range else list(map(coerce, values))

    async def others(run: PlanRun, values: Column) -> Column:
        return list(map(coerce, values))

    if leaf_type in (GraphQLString, GraphQLID):
        return strings
    if leaf_type is GraphQLInt:
        return integers
    return (
        distinct_values
        if is_enum_type(leaf_type) or is_specified_scalar_type(leaf_type)
        else others
    )


def lists(complete_items: Transform) -> Transform:
    """Completes the items of all the lists as one column, and splits that up again."""

    async def complete(run: PlanRun, values: Column) -> Column:
        items = iter(await complete_items(run, run.without_errors(list(chain(*values)))))
        return [list(islice(items, len(value))) for value in values]

    return complete


def objects(steps: Mapping[str, Step]) -> Transform:
    """Builds a dict for each object. Fields that may wait run concurrently, to share batches."""
    waiting = [key for key, step in steps.items() if step.may_wait]
    blank = dict.fromkeys(steps)

    async def complete(run: PlanRun, sources: Column) -> Column:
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
    """Completes an interface's values, each with the transform of its concrete class."""

    async def complete(run: PlanRun, values: Column) -> Column:
        groups = defaultdict(list)
        for value in values:
            groups[type(value)].append(value)
        completed = {
            value_type: iter(await transforms[value_type](run, group))
            for value_type, group in groups.items()
        }
        return [next(completed[type(value)]) for value in values]

    return complete
