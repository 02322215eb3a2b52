"""Which pages may call a site's API from a browser."""

from starlette.datastructures import Headers

from app.domain.errors import Forbidden
from app.domain.identity import ANY_ORIGIN, Site

PREFLIGHT_HEADERS = {"access-control-allow-methods": "GET, POST", "access-control-max-age": "7200"}


def check_origin(site: Site, headers: Headers) -> None:
    origin = headers.get("origin")
    if origin is None or site.allows_origin(origin):
        return
    # The server's own pages, such as the explorer.
    if origin.partition("://")[2] != headers.get("host"):
        raise Forbidden(f"The origin {origin} is not among this site's allowed origins.")


def cors_headers(site: Site, headers: Headers) -> dict[str, str]:
    if ANY_ORIGIN in site.allowed_origins:
        return {"access-control-allow-origin": ANY_ORIGIN}
    origin = headers.get("origin")
    return (
        {"access-control-allow-origin": origin} if origin in site.allowed_origins and origin else {}
    )
