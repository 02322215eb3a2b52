"""Parses and validates each document once."""

import asyncio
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
from app.execution.answers import Refusal
from app.execution.requests import Request
from app.execution.shape import check_shape

# The most that a parsed document takes for each character of its text.
BYTES_PER_CHARACTER = 200
_KEPT_CHARACTERS = 250_000
_MOST_ERRORS = 10


class Operation(NamedTuple):
    """A request that is ready to run."""

    request: Request
    document: DocumentNode
    definition: OperationDefinitionNode
    variables: VariableValues

    @property
    def type(self) -> OperationType:
        return self.definition.operation


class Documents:
    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema
        self._valid = LRUCache[str, DocumentNode](
            _KEPT_CHARACTERS, getsizeof=lambda document: document.loc.end if document.loc else 1
        )

    async def prepare(self, request: Request) -> Operation:
        document = self._valid.get(request.query)
        if document is None:
            # In a thread, because validating a hostile document can take most of a second.
            document = await asyncio.to_thread(self._check, request.query)
            self._valid[request.query] = document
        definition = get_operation_ast(document, request.operation_name)
        if definition is None:
            raise Refusal([BadInput("operationName", "must name one operation of the query")])
        variables = get_variable_values(
            self._schema, definition.variable_definitions or (), request.variables, _MOST_ERRORS
        )
        if isinstance(variables, list):
            raise Refusal(
                [GraphQLError(error.message, error.nodes) for error in variables], "variables"
            )
        return Operation(request, document, definition, variables)

    def _check(self, query: str) -> DocumentNode:
        try:
            document = _parse(query)
            check_shape(document)
            errors = validate(self._schema, document, max_errors=_MOST_ERRORS)
        except RecursionError:
            raise Refusal([TooCostly("The query is nested too deeply.")]) from None
        except (GraphQLError, TooCostly) as error:
            raise Refusal([error]) from None
        if errors:
            raise Refusal([GraphQLError(error.message, error.nodes) for error in errors])
        return document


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
