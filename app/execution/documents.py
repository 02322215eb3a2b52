"""Parses and validates each document once."""

import asyncio
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    OperationDefinitionNode,
    OperationType,
    get_operation_ast,
    get_variable_values,
    parse,
    validate,
)
from graphql.execution.values import VariableValues

from app.domain import limits
from app.domain.errors import BadInput, TooCostly
from app.execution.requests import Request
from app.execution.results import RequestError
from app.execution.shape import check_shape
from app.single_flight import SingleFlight

# The most that a parsed document takes for each character of its text.
_BYTES_PER_CHARACTER = 200
# A plan has a step for each field, with fragments spread.
_BYTES_PER_FIELD = 2_000
_CACHE_BYTES = 48 * 2**20
_MAX_ERRORS = 10


class Operation(NamedTuple):
    """A request that is ready to run."""

    type: OperationType
    request: Request
    document: DocumentNode
    definition: OperationDefinitionNode
    variables: VariableValues
    # Roughly the memory of all these, and of a plan for them.
    size: int


class _Checked(NamedTuple):
    document: DocumentNode
    size: int


class Documents:
    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema
        self._valid = LRUCache[str, _Checked](_CACHE_BYTES, lambda checked: checked.size)
        self._checking = SingleFlight[str, _Checked]()

    def knows(self, request: Request) -> bool:
        return request.query in self._valid or request.query in self._checking

    async def prepare(self, request: Request) -> Operation:
        checked = self._valid.get(request.query) or await self._checking.join(
            request.query, partial(self._check_and_keep, request.query)
        )
        document = checked.document
        definition = get_operation_ast(document, request.operation_name)
        if definition is None:
            raise RequestError([BadInput("operationName", "must name one operation of the query")])
        variables = get_variable_values(
            self._schema, definition.variable_definitions or (), request.variables, _MAX_ERRORS
        )
        if isinstance(variables, list):
            raise RequestError(
                [GraphQLError(error.message, error.nodes) for error in variables], "variables"
            )
        return Operation(
            definition.operation,
            request,
            document,
            definition,
            variables,
            checked.size + request.size,
        )

    async def _check_and_keep(self, query: str) -> _Checked:
        # In a thread, because validating a hostile document can take most of a second.
        checked = self._valid[query] = await asyncio.to_thread(self._check, query)
        return checked

    def _check(self, query: str) -> _Checked:
        try:
            document = _parse(query)
            fields = check_shape(document)
            errors = validate(self._schema, document, max_errors=_MAX_ERRORS)
        except RecursionError:
            raise RequestError([TooCostly("The query is nested too deeply.")]) from None
        except (GraphQLError, TooCostly) as error:
            raise RequestError([error]) from None
        if errors:
            raise RequestError([GraphQLError(error.message, error.nodes) for error in errors])
        return _Checked(document, len(query) * _BYTES_PER_CHARACTER + fields * _BYTES_PER_FIELD)


def _parse(query: str) -> DocumentNode:
    if len(query) > limits.QUERY_CHARACTERS:
        raise TooCostly(f"The query is longer than {limits.QUERY_CHARACTERS:,} characters.")
    try:
        return parse(
            query, max_lexical_tokens=limits.QUERY_TOKENS, max_comments=limits.QUERY_TOKENS
        )
    except GraphQLError as error:
        # The parser reports its limits as syntax errors, with nothing else to tell them by.
        if "Parsing aborted" in error.message or "too deeply" in error.message:
            raise TooCostly(error.message.removeprefix("Syntax Error: ")) from None
        raise
