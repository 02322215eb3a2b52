"""The access log. It names the route, because paths and query strings can hold secrets."""

import logging
from time import monotonic

from starlette.types import Scope

from app.telemetry.traces import RequestTrace

# The key of the site's slug in an ASGI scope. It is set only once the site is known to exist.
SITE = "threadline.site"

log = logging.getLogger(__name__)


def is_on() -> bool:
    return log.isEnabledFor(logging.INFO)


def write(scope: Scope, trace: RequestTrace, status: int | None) -> None:
    """Logs one request. `status` is None for a socket's operation, or if the client has left."""
    if not is_on():
        return
    route = getattr(scope.get("route"), "path", "/graphql" if scope["path"] == "/graphql" else "-")
    fields = {
        "client": scope["client"][0] if scope.get("client") else "-",
        "method": scope.get("method", "SOCKET"),
        "route": route.replace("{slug}", scope.get(SITE, "{slug}")),
        "status": status,
        "kind": trace.kind,
        "outcome": trace.outcome,
        "ms": round((monotonic() - trace.began_at) * 1000, 1),
    }
    values = ["-" if value is None else value for value in fields.values()]
    log.info("%s %s %s %s %s %s %s ms", *values, extra={"fields": fields})
