"""The one way in for every transport."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

import strawberry

from app.actions.services import Caller
from app.domain.errors import Unavailable
from app.execution import reference
from app.execution.answers import cause_of
from app.execution.contract import MakeContext
from app.execution.documents import Documents, Operation
from app.execution.requests import Request
from app.store.database import patiently


class Engine:
    def __init__(self, schema: strawberry.Schema, make_context: MakeContext) -> None:
        self._schema = schema._schema
        self._make_context = make_context
        self._documents = Documents(self._schema)

    async def prepare(self, request: Request) -> Operation:
        """Raises Refusal for a request that cannot run."""
        return await self._documents.prepare(request)

    async def execute(self, operation: Operation, caller: Caller) -> bytes:
        result = await reference.execute(self._schema, operation, self._make_context(caller))
        return result.encode()

    async def subscribe(self, operation: Operation, caller: Caller) -> AsyncGenerator[bytes]:
        """Each event is read and rendered only when the reader is ready for it."""
        source = await reference.source_events(self._schema, operation, self._make_context(caller))
        async with aclosing(source):
            async for event in source:
                yield await patiently(partial(self._render, operation, caller, event))

    async def _render(self, operation: Operation, caller: Caller, event: object) -> bytes:
        # A context of its own, or the event would be filled from rows loaded for an earlier one.
        result = await reference.execute(self._schema, operation, self._make_context(caller), event)
        for error in map(cause_of, result.errors):
            if isinstance(error, Unavailable):
                raise error
        return result.encode()
