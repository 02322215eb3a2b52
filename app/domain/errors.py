"""The failures that callers are told about. Anything else reaches them as INTERNAL."""

import math
from typing import ClassVar


class ThreadlineError(Exception):
    code: ClassVar[str]

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.extensions = {"code": self.code, **details}


class Unauthenticated(ThreadlineError):
    code = "UNAUTHENTICATED"


class Forbidden(ThreadlineError):
    code = "FORBIDDEN"


class NotFound(ThreadlineError):
    code = "NOT_FOUND"


class BadInput(ThreadlineError):
    code = "BAD_INPUT"

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"`{field}` {problem}.", field=field)


class Conflict(ThreadlineError):
    code = "CONFLICT"


class Locked(ThreadlineError):
    code = "LOCKED"


class RateLimited(ThreadlineError):
    code = "RATE_LIMITED"

    def __init__(self, seconds: float, cause: str = "Too many requests") -> None:
        wait = max(math.ceil(seconds), 1)
        super().__init__(f"{cause}. Try again in {wait} s.", retryAfter=wait)


class TooCostly(ThreadlineError):
    code = "TOO_COSTLY"


class Unavailable(ThreadlineError):
    code = "UNAVAILABLE"


class Overloaded(Unavailable):
    """Nothing of the work has been done."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Try again shortly.", retryAfter=1)


class PersistedQueryNotFound(ThreadlineError):
    code = "PERSISTED_QUERY_NOT_FOUND"


class SetupError(Exception):
    """Something that the operator must put right. The command line prints it as one line."""


class Outage(Exception):
    """Something that a job calls has failed. The message is logged, so it quotes no user."""
