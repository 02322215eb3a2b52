"""GraphQL over HTTP: https://graphql.github.io/graphql-over-http/"""

import re
from typing import Any
from urllib.parse import parse_qsl

from cachetools import FIFOCache
from graphql import OperationType
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from app.actions.services import Caller, Services
from app.domain.errors import BadInput, ThreadlineError
from app.domain.identity import DEFAULT_SITE, Site
from app.execution.answers import Refusal
from app.execution.engine import Engine
from app.execution.requests import Request, load_json
from app.web import explorer, sse
from app.web.exchange import Exchange
from app.web.origins import allow_origin, preflight_headers
from app.web.replies import GRAPHQL_JSON, JSON, send_error, send_json, send_page

_KEPT_REQUEST_BYTES = 16 * 2**20
_LONGEST_KEPT_REQUEST = 16 * 1024
_IS_JSON = re.compile(rf"{JSON}\s*(;|$)", re.IGNORECASE).match


class GraphQLOverHttp:
    def __init__(self) -> None:
        # Queries by their bytes, because parsing one costs more than serving its kept page.
        self._requests = FIFOCache[tuple[bool, bytes], tuple[Request, int]](
            _KEPT_REQUEST_BYTES, lambda entry: entry[1]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        http = Exchange(scope, receive, send)
        services: Services = scope["state"]["services"]
        try:
            site = await services.gate.site(scope.get("path_params", {}).get("slug", DEFAULT_SITE))
            allow_origin(site, http)
            is_post = scope["method"] == "POST"
            if scope["method"] == "OPTIONS":
                await http.respond(204, preflight_headers(http))
            elif not is_post and explorer.is_wanted(http):
                await explorer.send_page(http)
            elif is_post and not _IS_JSON(http.header(b"content-type")):
                await send_error(http, BadInput("request", f"must have the type {JSON}"), 415)
            else:
                await self._answer(http, services, site, is_post)
        except ThreadlineError as error:
            await send_error(http, error)
        except Refusal as refusal:
            if sse.is_preferred(http):
                await sse.send_one(http, refusal.body)
            else:
                status = 400 if GRAPHQL_JSON in http.accepts else 200
                await send_json(http, status, refusal.body)
        except ClientDisconnect:
            pass
        except Exception as error:
            await send_json(http, 500, Refusal([error]).body)

    async def _answer(self, http: Exchange, services: Services, site: Site, is_post: bool) -> None:
        engine: Engine = http.scope["state"]["engine"]
        raw = await http.body() if is_post else http.scope["query_string"]
        known = self._requests.get((is_post, raw))
        request = known[0] if known else engine.request_from(_parameters(is_post, raw))
        authorization = http.header(b"authorization")
        is_plain = not (authorization or sse.is_accepted(http))
        if is_plain and (page := engine.ready_page(site, request)):
            await send_page(http, page)
            return
        caller = Caller(site, await services.gate.viewer(site, authorization), http.scope["client"])
        operation = await engine.prepare(request, site)

        if operation.type is OperationType.SUBSCRIPTION:
            if sse.is_accepted(http):
                await sse.send_events(
                    http, engine, operation, caller, services.settings.slow_reader_seconds
                )
            else:
                problem = "is a subscription, which needs a WebSocket or an event stream"
                await send_error(http, BadInput("query", problem), 406)
            return
        if operation.type is OperationType.MUTATION and not is_post:
            await send_error(http, BadInput("query", "is a mutation, which needs POST"), 405)
            return
        if not known and operation.type is OperationType.QUERY and len(raw) < _LONGEST_KEPT_REQUEST:
            self._requests[is_post, raw] = (request, request.size + len(raw))

        body, page = await engine.execute(operation, caller)
        if sse.is_preferred(http):
            await sse.send_one(http, body)
        elif page:
            await send_page(http, page)
        else:
            await send_json(http, 200, body)


def _parameters(is_post: bool, raw: bytes) -> object:
    if is_post:
        return load_json("request", raw)
    parameters: dict[str, Any] = dict(parse_qsl(raw.decode(errors="replace")))
    for name in ("variables", "extensions"):
        parameters[name] = load_json(name, parameters.get(name, "null"))
    return parameters
