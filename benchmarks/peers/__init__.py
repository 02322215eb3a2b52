"""The servers that Threadline is compared with. Each is given the page that Threadline served."""

import json
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import cache
from pathlib import Path

import platformdirs

from benchmarks.load import HOST, Call, fetch
from benchmarks.rig import Server, running_server
from tests.support.api import Json
from tests.support.processes import ROOT

ISSO_PAGE = Call(b"", path="/?uri=/page")

_HERE = Path(__file__).parent
_INSTALLS = platformdirs.user_cache_path("threadline") / "peers"


def bare(page_file: Path) -> AbstractAsyncContextManager[Server]:
    return running_server([sys.executable, _HERE / "bare.py", "PORT", page_file])


def one_select(database_url: str) -> AbstractAsyncContextManager[Server]:
    return running_server([sys.executable, _HERE / "one_select.py", "PORT", database_url])


def mercurius(page_file: Path, votes_file: Path) -> AbstractAsyncContextManager[Server]:
    server = _install_mercurius()
    return running_server(["node", server, "PORT", ROOT / "schema.graphql", page_file, votes_file])


@asynccontextmanager
async def isso(scratch: Path, comments: list[Json], site: Server) -> AsyncIterator[Server]:
    """Isso connects to its host site as it starts, so `site` is another server on loopback."""
    config = scratch / "isso.cfg"
    general = f"dbpath = {scratch / 'isso.db'}\nhost = http://{HOST}:{site.port}"
    config.write_text(f"[general]\n{general}\n[guard]\nenabled = false\n")
    command = [_install_isso(), "--bind", f"{HOST}:PORT", "--env", f"ISSO_SETTINGS={config}"]
    async with running_server([*command, "isso.run"]) as server:
        ids: dict[str | None, int] = {}
        for comment in comments:
            fields = {
                "text": (comment["body"] or "[deleted]").strip().ljust(3, "."),
                "author": (comment["author"] or {}).get("name"),
                "parent": ids.get(comment["parentId"]),
                # Without a title, Isso fetches the article.
                "title": "Page",
            }
            call = Call(json.dumps(fields).encode(), path="/new?uri=/page")
            ids[comment["id"]] = json.loads(await fetch(server.port, call))["id"]
        yield server


@cache
def _install_mercurius() -> Path:
    home = _INSTALLS / "mercurius"
    shutil.copytree(_HERE / "mercurius", home, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund"], cwd=home, check=True)
    return home / "server.mjs"


def _install_isso() -> Path:
    home = _INSTALLS / "isso"
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    pip: list[str | Path] = [home / "bin/pip", "install", "-qq", "--disable-pip-version-check"]
    subprocess.run([*pip, "isso==0.14.0", "gunicorn==27.0.1"], check=True)
    return home / "bin/gunicorn"
