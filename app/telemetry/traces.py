"""One request, or one operation on a socket: its id, and how it went."""

import itertools
import re
import secrets
from collections.abc import Iterable
from contextvars import ContextVar
from time import monotonic
from typing import Any

from app.telemetry import meters

ID_HEADER = b"x-request-id"
KINDS = ("page", "query", "mutation", "subscription", "socket", "unread", "other")
# Each outweighs those before it.
OUTCOMES = ("ok", "refused", "unavailable", "shed", "internal")

_is_well_formed = re.compile(rb"[\w.:=-]{1,64}").fullmatch
# Random for each process, and then counted, which is quicker than being random each time.
_ID = secrets.token_hex(8).encode() + b"-%x"
_numbers = itertools.count(1)


def request_id(offered: bytes | None) -> bytes:
    return offered if offered and _is_well_formed(offered) else _ID % next(_numbers)


class RequestTrace:
    __slots__ = ("began_at", "id", "is_counted", "kind", "outcome")

    def __init__(self, kind: str, id: bytes, began_at: float | None = None) -> None:
        """Becomes the current one, in this task and those that it starts."""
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
        """Only the first call counts, so a subscription is timed until it begins."""
        if not self.is_counted:
            self.is_counted = True
            meters.observe(("requests", self.kind, self.outcome), monotonic() - self.began_at)


current: ContextVar[RequestTrace | None] = ContextVar("visit", default=None)


def current_id() -> str | None:
    trace = current.get()
    return trace.id.decode() if trace else None


def _outcome_of(extensions: dict[str, Any]) -> str:
    if extensions["code"] == "UNAVAILABLE":
        return "shed" if "retryAfter" in extensions else "unavailable"
    return "internal" if extensions["code"] == "INTERNAL" else "refused"
