"""The scripts under /client/."""

import asyncio
import json
import subprocess

from tests.support.browser import CLIENTS
from tests.support.processes import ROOT


async def test_minifying_changes_no_scripts_syntax_tree(api, node):
    folder, scripts = CLIENTS / "browser", {}
    for path in folder.rglob("*.js"):
        name = path.relative_to(folder).as_posix()
        served = (await api.http.get(f"{api.server.base_url}/client/{name}")).raise_for_status()
        scripts[name] = (path.read_text("utf-8"), served.text)
    written, served = scripts["store/api.js"]
    assert len(served) < 0.7 * len(written)

    command = [node, ROOT / "tests/node/same_program.mjs"]
    changed = await asyncio.to_thread(
        subprocess.check_output, command, input=json.dumps(scripts), text=True
    )
    assert changed.split() == []
