"""One HTTP request and its response, straight on ASGI.

Starlette's Request and Response take longer to build than a cached response takes to serve.
"""

from collections.abc import Awaitable
from time import monotonic

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from app.domain import limits
from app.domain.errors import TooCostly
from app.telemetry.traces import ID_HEADER, RequestTrace, request_id

Header = tuple[bytes, bytes]


class Exchange:
    __slots__ = (
        "_headers",
        "_id",
        "_trace",
        "accepts",
        "began_at",
        "receive",
        "response_headers",
        "scope",
        "send",
        "status",
    )

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope, self.receive, self.send = scope, receive, send
        self._headers: dict[bytes, bytes] = dict(scope["headers"])
        self.accepts = self.header(b"accept")
        self.began_at = monotonic()
        self._id = request_id(self._headers.get(ID_HEADER))
        self._trace: RequestTrace | None = None
        self.status: int | None = None
        # These headers are added to whichever response is sent.
        self.response_headers: list[Header] = [(ID_HEADER, self._id)]

    def trace(self) -> RequestTrace:
        """Returns the request trace, which the first call creates.

        Call it before anything that may log or fail. A cache hit is served without a trace.
        """
        if self._trace is None:
            self._trace = RequestTrace("unread", self._id, self.began_at)
        return self._trace

    def header(self, name: bytes) -> str:
        return self._headers[name].decode("latin-1") if name in self._headers else ""

    async def body(self) -> bytes:
        """Reads the whole request body. Raises TooCostly if it is over the size limit."""
        chunks, size = [], 0
        declared = int(self._headers.get(b"content-length", 0))
        while size <= limits.REQUEST_BYTES and declared <= limits.REQUEST_BYTES:
            message = await self.receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            chunks.append(message.get("body", b""))
            size += len(chunks[-1])
            if size <= limits.REQUEST_BYTES and not message.get("more_body"):
                return b"".join(chunks)
        raise TooCostly(f"The request is larger than {limits.REQUEST_BYTES:,} bytes.")

    def start(self, status: int, headers: list[Header]) -> Awaitable[None]:
        self.status, headers = status, self.response_headers + headers
        return self.send({"type": "http.response.start", "status": status, "headers": headers})

    async def respond(self, status: int, headers: list[Header], body: bytes = b"") -> None:
        if body:
            self.response_headers.append((b"content-length", b"%d" % len(body)))
        await self.start(status, headers)
        await self.send({"type": "http.response.body", "body": body})
