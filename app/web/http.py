"""GraphQL over HTTP: https://graphql.github.io/graphql-over-http/"""

import re
from time import monotonic
from typing import Any
from urllib.parse import parse_qsl

from cachetools import FIFOCache
from graphql import FieldNode, OperationType
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import DEFAULT_SITE, Site
from app.domain.errors import BadInput, ThreadlineError
from app.execution.documents import Operation
from app.execution.engine import Engine, Response
from app.execution.requests import Request, load_json
from app.execution.results import RequestError
from app.services import Services
from app.telemetry import meters
from app.web import access_log, explorer, sse
from app.web.admission import Admission
from app.web.exchange import Exchange
from app.web.origins import allow_origin, preflight_headers
from app.web.replies import GRAPHQL_JSON, JSON, send_cached_response, send_error, send_json

_REQUEST_CACHE_BYTES = 16 * 2**20
_MAX_CACHED_REQUEST_BYTES = 16 * 1024
_SERVED_PAGES = ("requests", "page", "ok")
_IS_JSON = re.compile(rf"{JSON}\s*(;|$)", re.IGNORECASE).match


class GraphQLOverHttp:
    def __init__(self) -> None:
        # Queries by their bytes, because parsing one costs more than serving its kept page.
        self._requests = FIFOCache[tuple[bool, bytes], tuple[Request, int]](
            _REQUEST_CACHE_BYTES, lambda entry: entry[1]
        )
        self._logs_requests = access_log.is_on()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        http = Exchange(scope, receive, send)
        services: Services = scope["state"]["services"]
        try:
            site = await services.auth.site(scope.get("path_params", {}).get("slug", DEFAULT_SITE))
            scope[access_log.SITE] = site.slug
            allow_origin(site, http)
            is_post = scope["method"] == "POST"
            if scope["method"] == "OPTIONS":
                http.trace().kind = "other"
                await http.respond(204, preflight_headers(http))
            elif not is_post and explorer.is_wanted(http):
                http.trace().kind = "other"
                await explorer.send_page(http)
            elif is_post and (kind := http.header(b"content-type")) != JSON and not _IS_JSON(kind):
                await send_error(http, BadInput("request", f"must have the type {JSON}"), 415)
            elif await self._serve(http, site, is_post):
                return
        except ThreadlineError as error:
            await send_error(http, error)
        except RequestError as refusal:
            await _send_refusal(http, refusal)
        except ClientDisconnect:
            http.trace().note("refused")
        except Exception as error:
            http.trace()
            await send_json(http, 500, RequestError([error]).body)
        http.trace().count()
        access_log.write(scope, http.trace(), http.status)

    async def _serve(self, http: Exchange, site: Site, is_post: bool) -> bool:
        """Returns whether it was a kept page, which has been counted and needs no more."""
        engine: Engine = http.scope["state"]["engine"]
        raw = await http.body() if is_post else http.scope["query_string"]
        try:  # The cache's `get` takes three times as long.
            request, new_bytes = self._requests[is_post, raw][0], None
        except KeyError:
            request, new_bytes = engine.request_from(_parameters(is_post, raw)), raw
        is_plain = not (http.header(b"authorization") or sse.is_accepted(http))
        if is_plain and (page := engine.cached_response(site, request)):
            await send_cached_response(http, page)
            if not self._logs_requests:
                meters.observe(_SERVED_PAGES, monotonic() - http.began_at)
                return True
            http.trace().kind = "page"
        else:
            await self._answer(http, site, request, new_bytes, is_plain)
        return False

    async def _answer(
        self, http: Exchange, site: Site, request: Request, new_bytes: bytes | None, is_plain: bool
    ) -> None:
        trace, is_post = http.trace(), http.scope["method"] == "POST"
        services: Services = http.scope["state"]["services"]
        engine: Engine = http.scope["state"]["engine"]
        admission: Admission = http.scope["state"]["admission"]
        is_cheap = is_plain and engine.has_cached_response(site, request)
        answer = None
        # Not while the answer is sent, which takes as long as its reader likes.
        with admission.cache_readers if is_cheap else admission.operations:
            viewer = await services.auth.viewer(site, http.header(b"authorization"))
            caller = Caller(site, viewer, http.scope["client"])
            operation = await engine.prepare(request, site)
            trace.kind = operation.type.value
            is_query = operation.type is OperationType.QUERY
            if is_query and new_bytes and len(new_bytes) < _MAX_CACHED_REQUEST_BYTES:
                self._requests[is_post, new_bytes] = (request, request.size + len(new_bytes))
            if is_query or (is_post and operation.type is OperationType.MUTATION):
                answer = await engine.execute(operation, caller)

        if answer:
            await _send_answer(http, operation, answer)
        elif operation.type is OperationType.MUTATION:
            await send_error(http, BadInput("query", "is a mutation, which needs POST"), 405)
        elif sse.is_accepted(http):
            with admission.connections:
                patience = services.settings.slow_reader_seconds
                await sse.send_events(http, engine, operation, caller, patience)
        else:
            problem = "is a subscription, which needs a WebSocket or an event stream"
            await send_error(http, BadInput("query", problem), 406)


async def _send_answer(http: Exchange, operation: Operation, answer: Response) -> None:
    if http.trace().outcome == "shed" and _has_one_field(operation):
        # Of several mutations, some may have been made, and must not simply be sent again.
        await send_json(http, 503, answer.body)
    elif sse.is_preferred(http):
        await sse.send_one(http, answer.body)
    elif answer.page:
        await send_cached_response(http, answer.page)
    else:
        await send_json(http, 200, answer.body)


def _has_one_field(operation: Operation) -> bool:
    first, *others = operation.definition.selection_set.selections
    return isinstance(first, FieldNode) and not others


async def _send_refusal(http: Exchange, refusal: RequestError) -> None:
    # It may have been made for another request with the same document.
    http.trace().note_errors(refusal.errors)
    if sse.is_preferred(http):
        await sse.send_one(http, refusal.body)
    else:
        await send_json(http, 400 if GRAPHQL_JSON in http.accepts else 200, refusal.body)


def _parameters(is_post: bool, raw: bytes) -> object:
    if is_post:
        return load_json("request", raw)
    parameters: dict[str, Any] = dict(parse_qsl(raw.decode(errors="replace")))
    for name in ("variables", "extensions"):
        parameters[name] = load_json(name, parameters.get(name, "null"))
    return parameters
