"""GraphiQL, at the API's own address."""

import json
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse

_STATIC = Path(__file__).with_name("static")


def is_wanted(request: Request) -> bool:
    accepts = request.headers.get("accept", "*/*")
    return not request.query_params and ("text/html" in accepts or "*/*" in accepts)


def page() -> HTMLResponse:
    return HTMLResponse(_html(), headers={"x-frame-options": "DENY"})


def examples() -> list[str]:
    """One for each tab."""
    return [file.read_text("utf-8") for file in sorted((_STATIC / "examples").glob("*.graphql"))]


@cache
def _html() -> str:
    template = (_STATIC / "explorer.html").read_text("utf-8")
    return template.replace("EXAMPLES", json.dumps(examples()).replace("<", "\\u003c"))
