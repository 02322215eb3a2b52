"""GraphQL over HTTP: https://graphql.github.io/graphql-over-http/"""

from typing import Any

from graphql import OperationType
from starlette import requests as starlette
from starlette.responses import Response

from app.actions.services import Caller, Services
from app.domain import limits
from app.domain.errors import BadInput, ThreadlineError, TooCostly
from app.domain.identity import DEFAULT_SITE, Site
from app.execution.answers import Refusal
from app.execution.engine import Engine
from app.execution.requests import Request, load_json
from app.web import explorer
from app.web.origins import PREFLIGHT_HEADERS, check_origin, cors_headers
from app.web.sse import EVENT_STREAM, EventStream, one_result

_JSON = "application/json"
_GRAPHQL_JSON = "application/graphql-response+json"
_STATUS = {
    "BAD_INPUT": 400,
    "UNAUTHENTICATED": 401,
    "FORBIDDEN": 403,
    "NOT_FOUND": 404,
    "TOO_COSTLY": 413,
    "UNAVAILABLE": 503,
}
_ADVICE = {401: {"www-authenticate": "Bearer"}, 405: {"allow": "POST"}, 503: {"retry-after": "1"}}


async def serve_http(http: starlette.Request) -> Response:
    services: Services = http.state.services
    site = None
    try:
        site = await services.gate.site(http.path_params.get("slug", DEFAULT_SITE))
        check_origin(site, http.headers)
        response = await _respond(http, services, site)
    except ThreadlineError as error:
        response = _json(http, Refusal([error]).body, _STATUS[error.code])
    except starlette.ClientDisconnect:
        return Response(status_code=400)
    if site:
        response.headers.update(cors_headers(site, http.headers))
    response.headers["vary"] = "Accept, Authorization, Origin"
    return response


async def _respond(http: starlette.Request, services: Services, site: Site) -> Response:
    if http.method == "OPTIONS":
        asked = http.headers.get("access-control-request-headers", "")
        return Response(None, 204, {**PREFLIGHT_HEADERS, "access-control-allow-headers": asked})
    is_post = http.method == "POST"
    if not is_post and explorer.is_wanted(http):
        return explorer.page()
    if is_post and http.headers.get("content-type", "").partition(";")[0].strip().lower() != _JSON:
        return _refuse(http, 415, "request", f"must have the content type {_JSON}")

    request = Request.parse(load_json("request", await _body(http)) if is_post else _query(http))
    caller = Caller(site, await services.gate.viewer(site, http.headers.get("authorization")))
    engine: Engine = http.state.engine
    accepts = http.headers.get("accept", "")
    try:
        operation = await engine.prepare(request)
    except Refusal as refusal:
        if _wants_stream(accepts):
            return one_result(refusal.body)
        return _json(http, refusal.body, 400 if _GRAPHQL_JSON in accepts else 200)

    if operation.type is OperationType.MUTATION and not is_post:
        return _refuse(http, 405, "query", "is a mutation, which must be sent with POST")
    if operation.type is not OperationType.SUBSCRIPTION:
        body = await engine.execute(operation, caller)
        return one_result(body) if _wants_stream(accepts) else _json(http, body, 200)
    if EVENT_STREAM not in accepts:
        return _refuse(http, 406, "query", f"is a subscription: use a WebSocket or {EVENT_STREAM}")
    return EventStream(engine, operation, caller, services.settings.slow_reader_seconds)


def _wants_stream(accepts: str) -> bool:
    # Some clients list every type that they can read, and expect JSON where it will do.
    return EVENT_STREAM in accepts and "json" not in accepts


async def _body(http: starlette.Request) -> bytes:
    body = bytearray()
    if int(http.headers.get("content-length", 0)) <= limits.REQUEST_BYTES:
        async for chunk in http.stream():
            body += chunk
            if len(body) > limits.REQUEST_BYTES:
                break
        else:
            return bytes(body)
    raise TooCostly(f"The request is larger than {limits.REQUEST_BYTES:,} bytes.")


def _query(http: starlette.Request) -> dict[str, Any]:
    parameters: dict[str, Any] = dict(http.query_params)
    for name in ("variables", "extensions"):
        parameters[name] = load_json(name, parameters.get(name) or "null")
    return parameters


def _refuse(http: starlette.Request, status: int, field: str, problem: str) -> Response:
    return _json(http, Refusal([BadInput(field, problem)]).body, status)


def _json(http: starlette.Request, body: bytes, status: int) -> Response:
    media_type = _GRAPHQL_JSON if _GRAPHQL_JSON in http.headers.get("accept", "") else _JSON
    headers = {"cache-control": "no-store", **_ADVICE.get(status, {})}
    return Response(body, status, headers, f"{media_type}; charset=utf-8")
