"""Strawberry's executor, made to let sibling fields finish when one of them fails.

graphql-core cancels them. That fills the log with coroutines that were never awaited, and makes
which error is reported a matter of timing, so that no test could compare two executors' responses.

It has no hook for this: its methods call the function `gather_with_cancel` by name. So the class
below has copies of those methods in which that name means another function. graphql-core itself is
unchanged, for any other schema in the process.
"""

import asyncio
from collections.abc import Awaitable, Callable
from types import FunctionType
from typing import Any

from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext as StrawberryExecutor

from app.domain.errors import TooCostly


async def _gather_all(*awaitables: Awaitable[Any]) -> list[Any]:
    """Waits for all the awaitables. Then raises a budget overrun, or else the first failure."""
    outcomes = await asyncio.gather(*awaitables, return_exceptions=True)
    if failures := [outcome for outcome in outcomes if isinstance(outcome, BaseException)]:
        raise max(failures, key=lambda failure: isinstance(failure, TooCostly))
    return outcomes


def _without_cancelling(method: Callable[..., Any]) -> Any:
    """Copies a method, with `gather_with_cancel` replaced by `_gather_all` in its globals."""
    names = method.__globals__ | {"gather_with_cancel": _gather_all}
    return FunctionType(method.__code__, names, None, method.__defaults__, method.__closure__)


class SettlingExecutor(StrawberryExecutor):
    """An executor that lets every sibling field or list item finish before it raises an error."""

    execute_fields = _without_cancelling(StrawberryExecutor.execute_fields)
    complete_iterable_value = _without_cancelling(StrawberryExecutor.complete_iterable_value)
