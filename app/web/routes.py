from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from app.actions.services import Services
from app.domain.errors import Unavailable
from app.store import housekeeping
from app.web.http import GraphQLOverHttp
from app.web.sockets import serve_socket


async def _home(request: Request) -> Response:
    return RedirectResponse("graphql")


async def _health(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _readiness(request: Request) -> Response:
    """Ready means that PostgreSQL answers. Everything goes on without Redis."""
    services: Services = request.state.services
    try:
        await housekeeping.ping(services.db)
        has_database = True
    except Unavailable:
        has_database = False
    parts = {"database": has_database, "redis": services.hub.has_redis}
    return JSONResponse(parts, 200 if has_database else 503)


_API_PATHS = ("/graphql", "/sites/{slug}/graphql")


def routes() -> list[BaseRoute]:
    http = GraphQLOverHttp()
    return [
        *(Route(path, http, methods=["GET", "POST", "OPTIONS"]) for path in _API_PATHS),
        *(WebSocketRoute(path, serve_socket) for path in _API_PATHS),
        Route("/healthz", _health),
        Route("/readyz", _readiness),
        Route("/", _home),
    ]
