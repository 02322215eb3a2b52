"""Strawberry's field decorators, with types and with a description that cannot be left out."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import strawberry

from app.execution.contract import VIEWER_FIELD

_Resolver = TypeVar("_Resolver", bound=Callable[..., object])


def resolver(description: str, **options: Any) -> Callable[[_Resolver], _Resolver]:
    return cast(
        Callable[[_Resolver], _Resolver], strawberry.field(description=description, **options)
    )


def viewer_field(description: str) -> Callable[[_Resolver], _Resolver]:
    """A field that differs between viewers who see the same comments."""
    return resolver(description, metadata=VIEWER_FIELD)


def subscription(description: str, **options: Any) -> Callable[[_Resolver], _Resolver]:
    return resolver(description, is_subscription=True, **options)
