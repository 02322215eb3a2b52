"""Exceptions in words that are safe to log.

A message often quotes the value that caused it, which can be a comment, an address or a key. So
messages are left out, except for those of the kinds that are known to quote none.
"""

import traceback

from app.domain.errors import Outage, SetupError, Unavailable

# PostgreSQL's classes for connections, logins, missing databases, resources and shutdowns.
_SAFE_SQL_STATES = ("08", "28", "3D", "53", "57")
_SQL_NAMES = ("table_name", "column_name", "constraint_name")
_REDIS_OUTAGES = {"ConnectionError", "TimeoutError"}


def describe(error: BaseException) -> str:
    detail = _detail(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def trace(error: BaseException) -> str:
    """Like Python's traceback, with the causes and the members of a group."""
    return "\n\n".join(
        "".join(
            [
                "Traceback (most recent call last):\n",
                *traceback.format_tb(each.__traceback__),
                describe(each),
            ]
        )
        for each in reversed(_with_causes(error))
    )


def _with_causes(error: BaseException) -> list[BaseException]:
    found = [error]
    for each in found:
        cause = each.__cause__ or (None if each.__suppress_context__ else each.__context__)
        members = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        found += [new for new in (cause, *members) if new is not None and new not in found]
    return found


def _detail(error: BaseException) -> str:
    if state := getattr(error, "sqlstate", None):
        if state.startswith(_SAFE_SQL_STATES):
            return str(error).partition("\n")[0]
        names = filter(None, (getattr(error, name, None) for name in _SQL_NAMES))
        return " ".join(["SQLSTATE", state, *names])
    if code := getattr(error, "smtp_code", None):
        return str(code)
    return str(error) if _quotes_nothing(error) else ""


def _quotes_nothing(error: BaseException) -> bool:
    match type(error).__module__.partition(".")[0]:
        case "app":
            # Not the others: what a caller is told may repeat what they sent.
            return isinstance(error, Unavailable | SetupError | Outage)
        case "builtins" | "socket" | "ssl":
            return isinstance(error, OSError | AttributeError | NameError | ImportError)
        case "redis":
            return any(kind.__name__ in _REDIS_OUTAGES for kind in type(error).__mro__)
    return False
