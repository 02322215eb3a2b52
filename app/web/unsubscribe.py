"""One-click unsubscribing, as in RFC 8058."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from app.domain.errors import Unavailable
from app.store.notifications import mail

_PAGE = """<!doctype html><html lang="en"><title>Emails about comments</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main>{}</main></html>"""
_HEADERS = {"content-security-policy": "default-src 'none'; frame-ancestors 'none'"}


async def unsubscribe(request: Request) -> Response:
    # A GET changes nothing, because mail scanners follow links.
    status, content = 200, '<form method="post"><button>Stop emails about comments</button></form>'
    if request.method == "POST":
        try:
            await mail.unsubscribe(request.state.services.db, request.path_params["secret"])
            content = "<p>You will get no more emails about comments.</p>"
        except Unavailable as error:
            status, content = 503, f"<p>{error}</p>"
    return HTMLResponse(_PAGE.format(content), status, _HEADERS)
