"""The parameters of a GraphQL request, whichever transport brought them."""

import json
from typing import Any, NamedTuple

from app.domain.errors import BadInput


class Request(NamedTuple):
    query: str
    variables: dict[str, Any]
    operation_name: str | None

    @classmethod
    def parse(cls, parameters: object) -> "Request":
        if not isinstance(parameters, dict):
            raise BadInput("request", "must be a JSON object; batches are not supported")
        for name, kind, noun in (
            ("query", str, "a string"),
            ("operationName", str, "a string"),
            ("variables", dict, "an object"),
            ("extensions", dict, "an object"),
        ):
            if not isinstance(parameters.get(name), kind | None):
                raise BadInput(name, f"must be {noun}")
        if not parameters.get("query"):
            raise BadInput("query", "is missing")
        return cls(
            parameters["query"],
            parameters.get("variables") or {},
            parameters.get("operationName") or None,
        )


def load_json(field: str, text: str | bytes) -> Any:
    # Not orjson, which refuses a lone surrogate without saying in which argument it is.
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(field, f"is not valid JSON: {error}") from None
