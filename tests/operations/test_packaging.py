"""Installed outside the checkout, `threadline serve --demo` works."""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.api import Api
from tests.support.processes import ROOT, serving

pytestmark = pytest.mark.slow

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.fixture
def workspace():
    """A folder with a copy of the source. Another user could not enter pytest's own folder."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        shutil.copytree(
            ROOT, Path(name, "source"), ignore=shutil.ignore_patterns(".*", "node_modules")
        )
        yield Path(name)


def install(workspace, requirement, python=sys.executable):
    run(UV, "venv", "--python", python, workspace / "venv")
    pins = ("--constraint", ROOT / "requirements.txt")
    run(UV, "pip", "install", "--python", workspace / "venv", *pins, requirement)
    shutil.rmtree(workspace / "source")
    return [workspace / "venv/bin/threadline"]


async def check_demo(http, command, home, **process_options):
    settings = {"HOME": home, "XDG_DATA_HOME": home, "XDG_CACHE_HOME": home}
    options = {"cwd": home, **process_options}
    with serving("--demo", command=command, process_options=options, **settings) as server:
        server.process.stdout.readline()
        visitor = Api(http, server.url, server.process.stdout.readline().split()[-1])
        assert (await visitor.post("demo", fields="thread { title }"))["thread"]["title"]
        for path in ("/", "/admin", "/client/widget.js"):
            (await http.get(server.base_url + path)).raise_for_status()
        assert "query ReadThread" in (await http.get(server.url)).text


async def test_from_a_git_url(http, workspace):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "A copy"]):
        run("git", *step, cwd=workspace / "source")
    await check_demo(http, install(workspace, f"git+{(workspace / 'source').as_uri()}"), workspace)


def as_an_ordinary_user():
    """Returns a Python and the process options to run it as a user other than root."""
    if os.geteuid() != 0:
        return sys.executable, {}
    nobody = pwd.getpwnam("nobody")
    options = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    is_recent = "import sys; sys.exit(sys.version_info < (3, 11))"
    for python in (sys.executable, "/usr/bin/python3"):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-c", is_recent], cwd="/", check=True, **options)
            return python, options
    pytest.skip("no Python 3.11 here that an ordinary user can run")


async def test_from_a_wheel_as_an_ordinary_user(http, workspace):
    python, user = as_an_ordinary_user()
    run(UV, "build", "--out-dir", workspace, cwd=workspace / "source")
    [wheel] = workspace.glob("*.whl")
    home = workspace / "home"
    home.mkdir()
    os.chown(home, user.get("user", -1), user.get("group", -1))
    await check_demo(http, install(workspace, wheel, python), home, **user)
