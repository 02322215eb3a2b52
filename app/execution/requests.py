"""The parameters of a GraphQL request, whichever transport brought them."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from app.domain.errors import BadInput

# An upper bound on parsed JSON's memory, for each character of its text.
_BYTES_PER_JSON_CHARACTER = 40


@dataclass(slots=True)
class Request:
    """A GraphQL request as the client sent it, before its query is parsed."""

    query: str
    variables: dict[str, Any]
    operation_name: str | None
    # A hash of the three parameters, for the response cache's key.
    digest: bytes = field(init=False)
    # The request's estimated memory, in bytes.
    size: int = field(init=False)

    def __post_init__(self) -> None:
        rest = json.dumps([self.operation_name, self.variables], sort_keys=True)
        self.digest = hashlib.sha256(rest.encode() + query_hash(self.query).encode()).digest()
        self.size = 4 * len(self.query) + _BYTES_PER_JSON_CHARACTER * len(rest)


def query_hash(query: str) -> str:
    return hashlib.sha256(query.encode(errors="surrogatepass")).hexdigest()


def check_parameters(parameters: object) -> dict[str, Any]:
    """Checks the JSON types of a request's parameters. Raises BadInput."""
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
    # orjson would refuse a lone surrogate without saying which argument has it.
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(field, f"is not valid JSON: {error}") from None
