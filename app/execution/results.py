"""Results as bytes, with a code on every error and nothing of an unexpected one."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from graphql import GraphQLError

from app.domain.errors import BadInput, ThreadlineError
from app.telemetry import traces

_LONGEST_MESSAGE = 1_000

log = logging.getLogger(__name__)


class RequestError(Exception):
    """Why an operation was not run at all."""

    def __init__(self, errors: Sequence[Exception], field: str = "query") -> None:
        self.errors = _describe_all(errors, field)

    @property
    def body(self) -> bytes:
        return orjson.dumps({"errors": self.errors})


class Result(NamedTuple):
    data: dict[str, Any] | None
    errors: Sequence[Exception] = ()

    def encode(self) -> bytes:
        if not self.errors:
            return orjson.dumps({"data": self.data})
        return orjson.dumps({"data": self.data, "errors": _describe_all(self.errors, "variables")})


def cause_of(error: Exception) -> Exception:
    while isinstance(error, GraphQLError) and error.original_error:
        error = error.original_error
    return error


def _describe_all(errors: Sequence[Exception], field: str) -> list[dict[str, Any]]:
    # One failed statement can fail hundreds of fields.
    for cause in {cause_of(error) for error in errors}:
        if not isinstance(cause, ThreadlineError | GraphQLError):
            log.error("An operation failed unexpectedly", exc_info=cause)
    described = [_describe(error, field) for error in errors]
    if trace := traces.current.get():
        trace.note_errors(described)
    return described


def _describe(error: Exception, field: str) -> dict[str, Any]:
    cause = cause_of(error)
    if isinstance(cause, ThreadlineError):
        message, extensions = str(cause), cause.extensions
    elif isinstance(cause, GraphQLError) and isinstance(error, GraphQLError):
        message, extensions = error.message, {"code": BadInput.code, "field": field}
    else:
        message = "Something went wrong on the server."
        extensions = {"code": "INTERNAL", "requestId": traces.current_id()}
    place = error.formatted if isinstance(error, GraphQLError) else {}
    # A message may quote the request, which may be long and need not be valid Unicode.
    message = message[:_LONGEST_MESSAGE].encode(errors="replace").decode()
    return {**place, "message": message, "extensions": extensions}
