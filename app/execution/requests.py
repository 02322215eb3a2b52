"""The parameters of a GraphQL request, whichever transport brought them."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from app.domain.errors import BadInput

# Parsed JSON takes up to this much more room than its text.
_BYTES_PER_JSON_CHARACTER = 40


@dataclass(slots=True)
class Request:
    query: str
    variables: dict[str, Any]
    operation_name: str | None
    # Equal for equal requests.
    digest: bytes = field(init=False)
    # Roughly the memory that it takes.
    size: int = field(init=False)

    def __post_init__(self) -> None:
        rest = json.dumps([self.operation_name, self.variables], sort_keys=True)
        self.digest = hashlib.sha256(rest.encode() + query_hash(self.query).encode()).digest()
        self.size = 4 * len(self.query) + _BYTES_PER_JSON_CHARACTER * len(rest)


def query_hash(query: str) -> str:
    return hashlib.sha256(query.encode(errors="surrogatepass")).hexdigest()


def check_parameters(parameters: object) -> dict[str, Any]:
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
    return parameters


def load_json(field: str, text: str | bytes) -> Any:
    # Not orjson, which refuses a lone surrogate without saying in which argument it is.
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(field, f"is not valid JSON: {error}") from None
