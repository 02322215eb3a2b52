"""Real `threadline` processes."""

import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import httpx

ROOT = Path(__file__).parents[2]
COMMAND = (str(Path(sys.executable).with_name("threadline")),)
SECRET = "a-secret-for-tests-that-is-long-enough"


def environment(settings: Mapping[str, object]) -> dict[str, str]:
    """Returns this environment with `settings` in place of its THREADLINE variables.

    An upper-case name is set as it is, without the prefix.
    """
    inherited = {name: value for name, value in os.environ.items() if "THREADLINE" not in name}
    return inherited | {
        name if name.isupper() else f"THREADLINE_{name.upper()}": str(value)
        for name, value in settings.items()
    }


def threadline(*arguments: object, **settings: object) -> subprocess.CompletedProcess[str]:
    """Runs the command line to its end, and returns the finished process."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(settings),
        capture_output=True,
        text=True,
        timeout=120,
    )


class Server:
    """A `threadline serve` process that is ready for requests."""

    def __init__(self, process: subprocess.Popen[str], log: IO[str]) -> None:
        self.process = process
        self._log = log
        assert process.stdout
        self.banner = process.stdout.readline()
        assert "http" in self.banner, self.log
        self.url: str = re.findall(r"http\S+", self.banner)[0]
        self.base_url = self.url.removesuffix("/graphql")
        # The port is open already, so this waits for a worker.
        httpx.get(f"{self.base_url}/healthz", timeout=60).raise_for_status()

    @property
    def log(self) -> str:
        return Path(self._log.name).read_text()

    def forget_log(self) -> None:
        """Empties the log, for a test that caused a traceback on purpose and has checked it."""
        self._log.truncate(0)

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(20)


@contextmanager
def serving(
    *arguments: str,
    command: Sequence[str] = COMMAND,
    process_options: Mapping[str, Any] | None = None,
    **settings: object,
) -> Iterator[Server]:
    """Runs `threadline serve`, whose log must have no traceback or warning at the end."""
    with (
        tempfile.NamedTemporaryFile("w") as log,
        subprocess.Popen(
            [*command, "serve", *arguments],
            env=environment({"port": 0, **settings}),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            **process_options or {},
        ) as process,
    ):
        try:
            server = Server(process, log)
            yield server
            server.stop()
            assert not re.search("Traceback|Warning", server.log), server.log
        finally:
            process.kill()


@contextmanager
def working(**settings: object) -> Iterator[subprocess.Popen[str]]:
    """Runs `threadline worker`, which must exit with 0 and log no traceback or warning."""
    with subprocess.Popen(
        [*COMMAND, "worker"],
        env=environment(settings),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            assert process.stdout
            assert process.stdout.readline() == "Threadline is running its jobs\n"
            yield process
            process.terminate()
            log, _ = process.communicate(timeout=20)
            assert (process.returncode, re.search("Traceback|Warning", log)) == (0, None), log
        finally:
            process.kill()


def wait_until(condition: Callable[[], object], seconds: float = 20) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def is_running(pid: int) -> bool:
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def descendants(pid: int) -> list[int]:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True).splitlines()
    pairs = [tuple(map(int, line.split())) for line in table]
    found = [pid]
    for parent in found:
        found += [child for child, its_parent in pairs if its_parent == parent]
    return found[1:]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def postmaster_of(data_dir: Path) -> int:
    """Returns the process id of the data directory's embedded PostgreSQL."""
    return int((data_dir / "postgres/postmaster.pid").read_text().split()[0])


def free_ports(count: int) -> list[int]:
    """Returns unused ports, for programs that cannot pick their own.

    They are below the ephemeral range, so the kernel does not hand them out meanwhile.
    """
    ports = []
    for port in random.SystemRandom().sample(range(10_000, 30_000), 1_000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports.append(port)
        if len(ports) == count:
            return ports
    raise AssertionError("no free ports")
