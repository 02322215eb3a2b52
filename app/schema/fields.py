"""Strawberry's field decorators, with types and with a description that cannot be left out."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import strawberry

from app.execution.contract import PRIVATE_FIELD, VIEWER_FIELD

_Resolver = TypeVar("_Resolver", bound=Callable[..., object])


def resolver(description: str, **options: Any) -> Callable[[_Resolver], _Resolver]:
    return cast(
        Callable[[_Resolver], _Resolver], strawberry.field(description=description, **options)
    )


def viewer_field(description: str) -> Callable[[_Resolver], _Resolver]:
    """A field that differs between viewers who see the same comments."""
    return resolver(description, metadata=VIEWER_FIELD)


def private_field(description: str) -> Callable[[_Resolver], _Resolver]:
    """A field that shows different viewers different comments, or that no thread's events cover."""
    return resolver(description, metadata=PRIVATE_FIELD)


def subscription(description: str, **options: Any) -> Callable[[_Resolver], _Resolver]:
    return resolver(description, is_subscription=True, **options)
