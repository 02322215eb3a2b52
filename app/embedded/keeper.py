"""A program of its own: keeps one server running for as long as some process uses it.

Users hold a shared lock on a file. The kernel drops that lock however they end, even by kill -9,
so getting it exclusively means that the last of them has gone.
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


class Orders(TypedDict):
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


def keep(orders: Orders, users: IO[str]) -> None:
    began = time.monotonic()
    server = _start(orders)
    try:
        while not try_lock(users):
            time.sleep(_POLL_SECONDS)
            if (status := server.poll()) is None:
                continue
            if status > 0 and time.monotonic() - began < _STARTUP_SECONDS:
                return  # It cannot start at all; the waiting user reports why.
            time.sleep(_RESTART_SECONDS)
            server = _start(orders)
    finally:
        # To both servers, SIGINT means a quick, clean stop.
        server.send_signal(signal.SIGINT)
        server.wait()
        shutil.rmtree(orders["socket_dir"], ignore_errors=True)


def _start(orders: Orders) -> subprocess.Popen[bytes]:
    return subprocess.Popen(orders["command"], preexec_fn=_end_with_keeper, **orders["options"])


def _end_with_keeper() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGINT)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGINT, lambda *_: sys.exit())
    given: Orders = json.loads(sys.argv[1])
    with open(given["users_lock"]) as users_file:  # noqa: PTH123
        keep(given, users_file)
