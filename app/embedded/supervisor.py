"""A standalone program that keeps one server running for as long as some process uses it.

Each such process holds a shared lock on a file. The kernel drops that lock however the process
ends, even by kill -9, so getting it exclusively means that the last of them has gone.
"""

import ctypes
import fcntl
import json
import shutil
import signal
import subprocess
import sys
import time
from typing import IO, Any, TypedDict

_POLL_SECONDS = 0.05
_STARTUP_SECONDS = 5
_RESTART_SECONDS = 0.5
_PR_SET_PDEATHSIG = 1


class ServerSpec(TypedDict):
    """What to run and how. The supervisor gets it as JSON in its one argument."""

    command: list[str]
    options: dict[str, Any]
    users_lock: str
    socket_dir: str


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def supervise(spec: ServerSpec, users: IO[str]) -> None:
    """Runs the server, and restarts it if it dies, until its last user has gone."""
    started_at = time.monotonic()
    server = _start(spec)
    try:
        while not try_lock(users):
            time.sleep(_POLL_SECONDS)
            if (status := server.poll()) is None:
                continue
            if status > 0 and time.monotonic() - started_at < _STARTUP_SECONDS:
                return  # The server cannot start at all; the waiting command reports why.
            time.sleep(_RESTART_SECONDS)
            server = _start(spec)
    finally:
        # To both servers, SIGINT means a quick, clean stop.
        server.send_signal(signal.SIGINT)
        server.wait()
        shutil.rmtree(spec["socket_dir"], ignore_errors=True)


def _start(spec: ServerSpec) -> subprocess.Popen[bytes]:
    return subprocess.Popen(spec["command"], preexec_fn=_exit_with_supervisor, **spec["options"])


def _exit_with_supervisor() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGINT)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGINT, lambda *_: sys.exit())
    server_spec: ServerSpec = json.loads(sys.argv[1])
    with open(server_spec["users_lock"]) as users_file:  # noqa: PTH123
        supervise(server_spec, users_file)
