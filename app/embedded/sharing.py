"""Starts a server for a data directory, or joins the one that another command has started."""

import fcntl
import json
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from app.domain.errors import SetupError
from app.embedded import supervisor
from app.embedded.system_user import SystemUser

_POLL_SECONDS = 0.02
# This is long enough for a download, or for PostgreSQL to recover from a crash.
_START_SECONDS = 600
_STOP_SECONDS = 10
# How long to wait for a server to stop when its last user has only just gone.
_STOPPING_GRACE_SECONDS = 1


class Launch(NamedTuple):
    """A server's command line, and the file descriptors that it must inherit."""

    command: list[str]
    descriptors: tuple[int, ...] = ()


class Server(Protocol):
    name: str
    socket_name: str

    def launch(self, socket_dir: Path, account: SystemUser) -> AbstractContextManager[Launch]: ...

    def has_recovered(self) -> bool: ...


@contextmanager
def shared_server(server: Server, run_dir: Path, account: SystemUser) -> Iterator[Path]:
    """Starts or joins a server, and yields its socket's folder. It stops with its last user."""
    files = _Files(run_dir / server.name)
    with files.users_lock.open("a") as users:
        fcntl.flock(users, fcntl.LOCK_SH)
        try:
            yield _start_or_join(server, files, account)
        finally:
            if supervisor.try_lock(users):
                fcntl.flock(users, fcntl.LOCK_UN)
                _wait_until(files.is_stopped, _STOP_SECONDS)


@contextmanager
def holding_stopped(
    name: str, run_dir: Path, timeout: float = _STOPPING_GRACE_SECONDS
) -> Iterator[None]:
    """Keeps a server stopped during the block, while other commands wait for it.

    Raises SetupError if the server is still in use after `timeout` seconds.
    """
    files = _Files(run_dir / name)
    with files.users_lock.open("a") as users:

        def try_acquire() -> bool:
            if supervisor.try_lock(users) and files.is_stopped():
                return True
            # Release the lock: the supervisor must take it to learn that it should stop.
            fcntl.flock(users, fcntl.LOCK_UN)
            return False

        if not _wait_until(try_acquire, timeout):
            raise SetupError(
                f"a server or another command is using {run_dir.parent}: stop it first"
            )
        yield


def socket_dir_if_up(server: Server, run_dir: Path) -> Path | None:
    """Returns the socket's folder if the server is up, without starting it or keeping it up."""
    files = _Files(run_dir / server.name)
    return Path(files.socket_dir.read_text()) if _is_up(server, files) else None


class _Files:
    """The files by which commands coordinate their use of one server."""

    def __init__(self, stem: Path) -> None:
        self.users_lock = stem.with_suffix(".users")
        # This lock is held by whoever is starting the server, then by its supervisor and the
        # server.
        self.running_lock = stem.with_suffix(".running")
        self.socket_dir = stem.with_suffix(".socket-dir")
        self.log = stem.with_suffix(".log")

    def is_stopped(self) -> bool:
        with self.running_lock.open("a") as running:
            return supervisor.try_lock(running)


def _start_or_join(server: Server, files: _Files, account: SystemUser) -> Path:
    has_started = False

    def is_up() -> bool:
        nonlocal has_started
        with files.running_lock.open("a") as running:
            if not supervisor.try_lock(running):
                return _is_up(server, files)
            if has_started:
                reason = files.log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise SetupError(f"{server.name} did not start: {reason} (see {files.log})")
            _start_supervisor(server, files, account, running)
            has_started = True
            return False

    if not _wait_until(is_up, _START_SECONDS):
        raise SetupError(f"{server.name} did not start in time (see {files.log})")
    return Path(files.socket_dir.read_text())


def _start_supervisor(server: Server, files: _Files, account: SystemUser, running: IO[str]) -> None:
    # The socket is not in the data directory, because its path may be only about 100 bytes long.
    socket_dir = Path(tempfile.mkdtemp(prefix=f"threadline-{server.name}-", dir="/tmp"))
    account.chown(socket_dir)
    with server.launch(socket_dir, account) as launch, files.log.open("w") as log:
        files.socket_dir.write_text(str(socket_dir))
        descriptors = (running.fileno(), *launch.descriptors)
        spec = supervisor.ServerSpec(
            command=launch.command,
            options={**account.process_options, "pass_fds": descriptors},
            users_lock=str(files.users_lock),
            socket_dir=str(socket_dir),
        )
        process = subprocess.Popen(
            [sys.executable, "-I", supervisor.__file__, json.dumps(spec)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=descriptors,
            # Ctrl-C must not stop the server while Threadline is still finishing its requests.
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()


def _is_up(server: Server, files: _Files) -> bool:
    try:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(str(Path(files.socket_dir.read_text(), server.socket_name)))
        return server.has_recovered()
    except OSError:
        return False


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True
