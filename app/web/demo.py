"""The demo's article and question pages, and its sign-in, which asks for no password."""

import ipaddress
from datetime import timedelta

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from app.access import tokens
from app.domain.accounts.identity import DEFAULT_SITE, Role
from app.services import Services
from app.web.files import page

_USERS = {"demo-visitor": Role.MEMBER, "demo-neighbour": Role.MEMBER, "demo-admin": Role.ADMIN}


async def _article(request: Request) -> Response:
    return page(request, "demo/index.html")


async def _questions(request: Request) -> Response:
    return page(request, "demo/questions/index.html")


async def _token(request: Request) -> Response:
    name = request.path_params["user"]
    if name not in _USERS or not _is_local(request):
        return PlainTextResponse("Not Found", 404)
    services: Services = request.state.services
    site = await services.auth.site(DEFAULT_SITE)
    token = tokens.sign(site, name, name, _USERS[name], timedelta(hours=1))
    return PlainTextResponse(token, headers={"cache-control": "no-store"})


def _is_local(request: Request) -> bool:
    """Whether the client and the Host header are both loopback, with no proxy in between.

    The Host check stops a stranger's domain that resolves to this machine (DNS rebinding).
    """
    is_proxied = any("forwarded" in name or name == "x-real-ip" for name in request.headers)
    hosts = (request.client.host if request.client else "", request.url.hostname or "")
    return not is_proxied and all(map(is_loopback, hosts))


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def demo_routes(listen_host: str) -> list[Route]:
    sign_in = [Route("/demo/{user}/token", _token)] if is_loopback(listen_host) else []
    return [Route("/", _article), Route("/questions", _questions), *sign_in]
