"""Caches the responses to queries that ask only about the schema, which never changes."""

from collections.abc import Awaitable, Callable

from cachetools import LRUCache

from app.execution.requests import Request
from app.execution.results import Result
from app.single_flight import SingleFlight

_CACHE_BYTES = 8 * 2**20
_BYTES_PER_ENTRY = 200


class IntrospectionCache:
    """The reference executor takes a large part of a second over the whole schema."""

    def __init__(self) -> None:
        self._bodies = LRUCache[bytes, bytes](_CACHE_BYTES, _size_of)
        self._runs = SingleFlight[bytes, Result]()

    async def get(self, request: Request, execute: Callable[[], Awaitable[Result]]) -> bytes:
        if body := self._bodies.get(request.digest):
            return body
        result = await self._runs.join(request.digest, execute)
        # Each caller encodes, because that records any errors in their own request's trace.
        body = result.encode()
        if not result.errors and _size_of(body) <= _CACHE_BYTES:
            self._bodies[request.digest] = body
        return body


def _size_of(body: bytes) -> int:
    return _BYTES_PER_ENTRY + len(body)
