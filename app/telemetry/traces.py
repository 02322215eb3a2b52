"""The request trace: the id, kind, outcome and timing of one request or socket operation."""

import itertools
import re
import secrets
from collections.abc import Iterable
from contextvars import ContextVar
from time import monotonic
from typing import Any

from app.telemetry import meters

ID_HEADER = b"x-request-id"
# "page" is a response cache hit, and "unread" a request whose operation is not known yet.
KINDS = ("page", "query", "mutation", "subscription", "socket", "unread", "other")
# Outcomes in order of severity. A trace keeps the most severe that it is given.
OUTCOMES = ("ok", "refused", "unavailable", "shed", "internal")

_is_well_formed = re.compile(rb"[\w.:=-]{1,64}").fullmatch
# An id is a random prefix for the process and a counter, which is quicker than a random id.
_ID_TEMPLATE = secrets.token_hex(8).encode() + b"-%x"
_id_counter = itertools.count(1)


def request_id(client_id: bytes | None) -> bytes:
    """Returns the id that the client sent if it is well formed, and otherwise a new one."""
    return (
        client_id if client_id and _is_well_formed(client_id) else _ID_TEMPLATE % next(_id_counter)
    )


class RequestTrace:
    __slots__ = ("began_at", "id", "is_counted", "kind", "outcome")

    def __init__(self, kind: str, id: bytes, began_at: float | None = None) -> None:
        """The new trace becomes the current one, in this task and the tasks that it starts."""
        self.id = id
        self.kind = kind
        self.outcome = "ok"
        self.is_counted = False
        self.began_at = began_at or monotonic()
        current.set(self)

    def note(self, outcome: str) -> None:
        self.outcome = max(self.outcome, outcome, key=OUTCOMES.index)

    def note_errors(self, errors: Iterable[dict[str, Any]]) -> None:
        for error in errors:
            self.note(_outcome_of(error["extensions"]))

    def count(self) -> None:
        """Records the request in the metrics, once: a subscription is timed until it begins."""
        if not self.is_counted:
            self.is_counted = True
            meters.observe(("requests", self.kind, self.outcome), monotonic() - self.began_at)


current: ContextVar[RequestTrace | None] = ContextVar("request_trace", default=None)


def current_id() -> str | None:
    trace = current.get()
    return trace.id.decode() if trace else None


def _outcome_of(extensions: dict[str, Any]) -> str:
    if extensions["code"] == "UNAVAILABLE":
        return "shed" if "retryAfter" in extensions else "unavailable"
    return "internal" if extensions["code"] == "INTERNAL" else "refused"
