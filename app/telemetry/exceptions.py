"""Describes exceptions in words that are safe to log.

A message often quotes the value that caused it, which can be a comment, an address or a key. So
messages are left out, except for the exception types that are known to quote no values.
"""

import traceback

from app.domain.errors import Outage, SetupError, Unavailable

# The SQLSTATE classes for connections, logins, missing databases, resources and shutdowns.
_SAFE_SQL_STATES = ("08", "28", "3D", "53", "57")
_SQL_NAME_FIELDS = ("table_name", "column_name", "constraint_name")
_REDIS_OUTAGES = {"ConnectionError", "TimeoutError"}


def describe(error: BaseException) -> str:
    detail = _safe_detail(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def format_traceback(error: BaseException) -> str:
    """Formats a traceback with its causes and a group's members, but only the safe messages."""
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
    errors = [error]
    for each in errors:
        cause = each.__cause__ or (None if each.__suppress_context__ else each.__context__)
        members = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        errors += [new for new in (cause, *members) if new is not None and new not in errors]
    return errors


def _safe_detail(error: BaseException) -> str:
    if state := getattr(error, "sqlstate", None):
        if state.startswith(_SAFE_SQL_STATES):
            return str(error).partition("\n")[0]
        names = filter(None, (getattr(error, name, None) for name in _SQL_NAME_FIELDS))
        return " ".join(["SQLSTATE", state, *names])
    if code := getattr(error, "smtp_code", None):
        return str(code)
    return str(error) if _has_safe_message(error) else ""


def _has_safe_message(error: BaseException) -> bool:
    match type(error).__module__.partition(".")[0]:
        case "app":
            # The app's other errors are for the caller, and may repeat what the caller sent.
            return isinstance(error, Unavailable | SetupError | Outage)
        case "builtins" | "socket" | "ssl":
            return isinstance(error, OSError | AttributeError | NameError | ImportError)
        case "redis":
            return any(kind.__name__ in _REDIS_OUTAGES for kind in type(error).__mro__)
    return False
