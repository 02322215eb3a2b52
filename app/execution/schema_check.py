"""Checks at start-up those parts of `contract.py` that mypy cannot.

A schema that broke one would still run, but its two executors could give different responses.
"""

from collections.abc import Iterator

from graphql import (
    GraphQLField,
    GraphQLNamedType,
    GraphQLObjectType,
    GraphQLSchema,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_union_type,
)
from strawberry.types.field import StrawberryField

from app.execution.contract import Sharing, ShowsComment, definition_of, traits_of


class BrokenContract(Exception):
    """The schema has fields that the fast path cannot run faithfully."""


def check_schema(schema: GraphQLSchema) -> None:
    problems = [
        f"{type.name}.{name} {problem}"
        for type in schema.type_map.values()
        if isinstance(type, GraphQLObjectType)
        for name, field in type.fields.items()
        if (definition := definition_of(field))
        for problem in (*_resolver_problems(definition), *_sharing_problems(type, name, field))
    ]
    if problems:
        raise BrokenContract("\n".join(problems))


def _resolver_problems(definition: StrawberryField) -> Iterator[str]:
    if definition.extensions or definition.permission_classes:
        yield "has extensions or permission classes, which plans do not run: check in the resolver"
    resolver = definition.base_resolver
    if resolver and (
        resolver.root_parameter or resolver.parent_parameter or not resolver.self_parameter
    ):
        yield "must be a method that takes `self`, which is how a plan passes its object"


def _sharing_problems(parent: GraphQLObjectType, name: str, field: GraphQLField) -> Iterator[str]:
    traits, result = traits_of(field), get_named_type(field.type)
    if is_union_type(result):
        yield "is a union, which plans do not run: use an interface"
    if name.startswith("viewer") and traits.sharing is Sharing.PUBLIC:
        yield "would be cached for everybody: declare it with `viewer_field` or `fact_field`"
    if traits.fact_source and not is_leaf_type(get_nullable_type(field.type)):
        yield "shows a viewer fact, and so must be a scalar or an enum"
    shows_comment = issubclass(parent.extensions["strawberry-definition"].origin, ShowsComment)
    if shows_comment and traits.sharing is Sharing.PER_VIEWER and _has_viewer_field(result, set()):
        yield "is resolved once for many viewers, and so must not lead to another viewer field"


def _has_viewer_field(type: GraphQLNamedType, seen: set[str]) -> bool:
    """Whether a field that is not public can be reached from this type."""
    if not isinstance(type, GraphQLObjectType) or type.name in seen:
        return False
    seen.add(type.name)
    return any(
        traits_of(field).sharing is not Sharing.PUBLIC
        or _has_viewer_field(get_named_type(field.type), seen)
        for field in type.fields.values()
    )
