"""The GraphiQL explorer, served at the API's own URL."""

import json
from functools import cache
from pathlib import Path

from app.web.exchange import Exchange

_STATIC = Path(__file__).with_name("static")


def is_wanted(http: Exchange) -> bool:
    """Whether a GET is for the explorer: it has no query string, and accepts HTML."""
    if http.scope["query_string"]:
        return False
    accepts = http.accepts or "*/*"
    return "text/html" in accepts or "*/*" in accepts


async def send_page(http: Exchange) -> None:
    headers = [(b"content-type", b"text/html; charset=utf-8"), (b"x-frame-options", b"DENY")]
    await http.respond(200, headers, _html().encode())


def examples() -> list[str]:
    """The example documents, one for each of the explorer's tabs."""
    return [file.read_text("utf-8") for file in sorted((_STATIC / "examples").glob("*.graphql"))]


@cache
def _html() -> str:
    template = (_STATIC / "explorer.html").read_text("utf-8")
    return template.replace("EXAMPLES", json.dumps(examples()).replace("<", "\\u003c"))
