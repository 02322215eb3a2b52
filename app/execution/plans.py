"""Plan once: turns a validated operation into a tree of steps."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import strawberry
from cachetools import LRUCache
from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    GraphQLError,
    GraphQLField,
    GraphQLInterfaceType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLString,
    OperationType,
    VariableNode,
    Visitor,
    assert_leaf_type,
    get_argument_values,
    get_named_type,
    is_leaf_type,
    visit,
)
from graphql.execution.collect_fields import (
    FieldDetailsList,
    FragmentDetails,
    GroupedFieldSet,
    collect_fields,
    collect_subfields,
)
from strawberry.types.arguments import convert_arguments
from strawberry.types.field import StrawberryField

from app.execution import steps
from app.execution.contract import Context, ResolverInfo, Sharing, definition_of, traits_of
from app.execution.documents import Operation
from app.execution.steps import FactSlot, Run, Step, Transform

_CACHE_BYTES = 32 * 2**20


class Plan(NamedTuple):
    # From a column of root values to a column of results. None: only the reference can run it.
    run: Transform | None
    # Roughly the memory that it holds on to, its document included.
    size: int
    # Subscriptions that are equal in these two render alike, wherever each began.
    shape: bytes = b""
    variables: tuple[str, ...] = ()
    # A mutation's write. Its outcome is the root value, so that it is never made twice.
    write: Transform | None = None
    is_private: bool = False
    root_fields: int = 1


class _Unsupported(Exception):
    pass


class Plans:
    def __init__(self, schema: strawberry.Schema) -> None:
        self._schema = schema
        self._kept = LRUCache[object, Plan](_CACHE_BYTES, lambda plan: min(plan.size, _CACHE_BYTES))

    def of(self, operation: Operation) -> Plan:
        # Variables shape a plan only through @skip and @include, which take a Boolean.
        switches = tuple(
            (name, value)
            for name, value in operation.variables.coerced.items()
            if value is None or isinstance(value, bool)
        )
        key = (operation.request.query, operation.request.operation_name, switches)
        plan = self._kept.get(key)
        if plan is None:
            planner = _Planner(self._schema, operation)
            plan = self._kept[key] = planner.plan(switches)._replace(
                root_fields=planner.root_fields
            )
        return plan


class _Planner:
    def __init__(self, schema: strawberry.Schema, operation: Operation) -> None:
        self._strawberry = schema
        self._schema = schema._schema
        self._operation = operation
        self._fragments = {
            definition.name.value: FragmentDetails(definition)
            for definition in operation.document.definitions
            if isinstance(definition, FragmentDefinitionNode)
        }
        self._used = _VariableNames()
        self._write: Transform | None = None
        self._is_private = False
        self.root_fields = 1

    def plan(self, switches: tuple[tuple[str, bool | None], ...]) -> Plan:
        operation = self._operation
        root = self._schema.get_root_type(operation.type)
        assert root, "validation has checked the operation's type"
        try:
            fields = collect_fields(
                self._schema, self._fragments, operation.variables, root, operation.definition
            ).grouped_field_set
            self.root_fields = max(len(fields), 1)
            if operation.type is not OperationType.QUERY and len(fields) != 1:
                raise _Unsupported
            run, _ = self._objects(root, fields)
        except (_Unsupported, GraphQLError):
            return Plan(None, operation.size)
        if operation.type is not OperationType.SUBSCRIPTION:
            return Plan(run, operation.size, write=self._write, is_private=self._is_private)
        text = _without_arguments(operation.request.query, next(iter(fields.values()))[0].node)
        # Without the nulls, or a null `after` would part its subscriber from the others.
        flags = [switch for switch in switches if switch[1] is not None]
        shape = hashlib.sha256(ascii((text, operation.request.operation_name, flags)).encode())
        return Plan(run, operation.size, shape.digest(), tuple(self._used.names))

    def _objects(
        self, parent: GraphQLObjectType, fields: GroupedFieldSet
    ) -> tuple[Transform, bool]:
        planned = {key: self._step(parent, details) for key, details in fields.items()}
        return steps.objects(planned), any(step.waits for step in planned.values())

    def _step(self, parent: GraphQLObjectType, details: FieldDetailsList) -> Step:
        node = details[0].node
        if node.name.value == "__typename":
            return Step(steps.constant(parent.name), steps.leaves(GraphQLString), waits=False)
        field = parent.fields.get(node.name.value)
        if not (field and (definition := definition_of(field))):
            # Introspection fails as it runs, so that the rest is still held to the budget here.
            unsupported = steps.checked(steps.constant(_Unsupported()))
            return Step(unsupported, steps.unchanged, waits=False)
        complete, waits = self._completion(field.type, details)
        if definition.is_subscription:
            return Step(steps.unchanged, complete, waits)
        if not definition.base_resolver:
            return Step(steps.attribute(definition.python_name), complete, waits)
        arguments = self._arguments(field, definition, node)
        function = cast("Callable[..., Any]", definition.base_resolver.wrapped_func)
        read = steps.resolver(function, arguments, is_async=definition.is_async)
        if parent is self._schema.mutation_type:
            self._write, read = read, steps.unchanged
        sharing, fact_source = traits_of(field)
        self._is_private |= sharing is Sharing.PRIVATE
        is_slot = sharing is Sharing.PER_VIEWER
        waits = (waits or definition.is_async) and not is_slot
        fact_slot = fact_source and FactSlot.of(
            fact_source, assert_leaf_type(get_named_type(field.type))
        )
        return Step(steps.checked(read), complete, waits, is_slot, fact_slot)

    def _arguments(
        self, field: GraphQLField, definition: StrawberryField, node: FieldNode
    ) -> Callable[[Run], dict[str, Any]]:
        for argument in node.arguments or ():
            visit(argument, self._used)
        config, scalars = self._strawberry.config, self._strawberry.schema_converter.scalar_registry
        info_parameter = definition.base_resolver and definition.base_resolver.info_parameter

        def arguments(run: Run) -> dict[str, Any]:
            values = get_argument_values(field, node, run.variables)
            given = convert_arguments(values, definition.arguments, scalars, config)
            info: ResolverInfo[Context] = run
            return given | {info_parameter.name: info} if info_parameter else given

        return arguments

    def _completion(self, output: Any, details: FieldDetailsList) -> tuple[Transform, bool]:
        is_required = isinstance(output, GraphQLNonNull)
        output = output.of_type if is_required else output
        if isinstance(output, GraphQLList):
            items, waits = self._completion(output.of_type, details)
            complete = steps.lists(items)
        elif isinstance(output, GraphQLObjectType):
            complete, waits = self._selection(output, details)
        elif isinstance(output, GraphQLInterfaceType):
            possible = {
                kind.extensions["strawberry-definition"].origin: self._selection(kind, details)
                for kind in self._schema.get_possible_types(output)
            }
            complete = steps.by_type({kind: run for kind, (run, _) in possible.items()})
            waits = any(waits for _, waits in possible.values())
        elif is_leaf_type(output):
            complete, waits = steps.leaves(output), False
        else:
            raise _Unsupported
        return steps.present(complete, is_required), waits

    def _selection(
        self, kind: GraphQLObjectType, details: FieldDetailsList
    ) -> tuple[Transform, bool]:
        operation = self._operation
        fields = collect_subfields(
            self._schema, self._fragments, operation.variables, operation.definition, kind, details
        )
        return self._objects(kind, fields.grouped_field_set)


class _VariableNames(Visitor):
    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []

    def enter_variable(self, node: VariableNode, *_: object) -> None:
        self.names.append(node.name.value)


def _without_arguments(text: str, field: FieldNode) -> str:
    spans = [argument.loc for argument in field.arguments or () if argument.loc]
    return text[: spans[0].start] + text[spans[-1].end :] if spans else text
