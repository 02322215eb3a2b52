"""Apollo's automatic persisted queries: a client may send a query's hash in place of its text."""

from cachetools import LRUCache

from app.domain import limits
from app.domain.errors import BadInput, PersistedQueryNotFound
from app.execution.requests import Request, check_parameters, query_hash

_CACHE_BYTES = 8 * 2**20
_BYTES_PER_ENTRY = 400


class PersistedQueries:
    """One process's queries, by hash. A miss only costs the client one more request."""

    def __init__(self) -> None:
        self._queries = LRUCache[str, str](
            _CACHE_BYTES, lambda query: _BYTES_PER_ENTRY + 4 * len(query)
        )

    def request_from(self, payload: object) -> Request:
        """Builds a Request from a transport's decoded JSON, or raises a ThreadlineError."""
        parameters = check_parameters(payload)
        query = parameters.get("query")
        if (persisted := (parameters.get("extensions") or {}).get("persistedQuery")) is not None:
            query = self._look_up_or_store(persisted, query)
        if not query:
            raise BadInput("query", "is missing")
        try:
            return Request(
                query, parameters.get("variables") or {}, parameters.get("operationName") or None
            )
        except RecursionError:
            raise BadInput("variables", "is nested too deeply") from None

    def _look_up_or_store(self, persisted: object, query: str | None) -> str:
        """Returns the query that a hash names. If the client sent the text too, stores it."""
        match persisted:
            case {"version": 1, "sha256Hash": str(digest)}:
                digest = digest.lower()
            case _:
                raise BadInput(
                    "extensions", "must have a persistedQuery of version 1 with a sha256Hash"
                )
        if not query:
            if digest not in self._queries:
                # Clients recognise this message.
                raise PersistedQueryNotFound("PersistedQueryNotFound")
            return self._queries[digest]
        if query_hash(query) != digest:
            raise BadInput("extensions", "has a sha256Hash that is not the query's")
        if len(query) <= limits.QUERY_CHARACTERS:
            self._queries[digest] = query
        return query
