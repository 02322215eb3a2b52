"""What execution needs from the schema that it is handed."""

from collections.abc import Callable
from typing import Protocol

from graphql import GraphQLField
from strawberry.types.field import StrawberryField

from app.actions.services import Caller
from app.execution.budget import Budget

# Metadata of a field whose value depends on who asks. All others are the same for the public.
VIEWER_FIELD = {"viewer": True}


class Context(Protocol):
    budget: Budget


MakeContext = Callable[[Caller], Context]


def definition_of(field: GraphQLField) -> StrawberryField | None:
    """None for the fields of introspection."""
    return field.extensions.get("strawberry-definition")


def is_viewer_field(field: GraphQLField) -> bool:
    definition = definition_of(field)
    return definition is not None and definition.metadata == VIEWER_FIELD
