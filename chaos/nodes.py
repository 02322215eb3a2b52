"""The processes of a cluster. Each is a child of this one, and is signalled by its id."""

import asyncio
import ctypes
import os
import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, Unpack

import asyncpg
import httpx
from redis import RedisError
from redis.asyncio import Redis

from tests.support.processes import COMMAND, environment

_POLL_SECONDS = 0.05
_PR_SET_PDEATHSIG = 1


class ProcessOptions(TypedDict, total=False):
    """The arguments of `subprocess.Popen` that differ between nodes."""

    env: Mapping[str, str]
    pass_fds: Sequence[int]
    user: int
    group: int
    extra_groups: Sequence[int]
    cwd: str


class Node:
    """A process and its children, which can be stopped, killed, frozen and started again."""

    stop_signal = signal.SIGTERM

    def __init__(
        self, name: str, folder: Path, command: Sequence[str], **options: Unpack[ProcessOptions]
    ) -> None:
        self.name, self.log = name, folder / f"{name}.log"
        self._command, self._options = command, options
        self._process: subprocess.Popen[bytes] | None = None
        # Each process id is paired with its start time, because the kernel reuses ids.
        self._ever_started: set[tuple[int, str]] = set()
        self.slowest_stop = 0.0

    @property
    def was_launched(self) -> bool:
        return self._process is not None

    @property
    def process(self) -> subprocess.Popen[bytes]:
        assert self._process, f"{self.name} was never launched"
        return self._process

    async def start(self) -> None:
        self._launch()
        while not await self._is_ready():
            if self.process.poll() is not None:
                self._after_failed_start()
            await asyncio.sleep(_POLL_SECONDS)

    async def stop(self) -> None:
        start = asyncio.get_running_loop().time()
        self._track_processes()
        self.process.send_signal(self.stop_signal)
        self.thaw()
        await self._wait_for_exit()
        self.slowest_stop = max(self.slowest_stop, asyncio.get_running_loop().time() - start)

    async def kill(self) -> None:
        self.freeze()
        self._signal(signal.SIGKILL)
        await self._wait_for_exit()

    def freeze(self) -> None:
        # Stop the parent first, so that it starts no more children.
        self.process.send_signal(signal.SIGSTOP)
        self._track_processes()
        self._signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal(signal.SIGCONT)

    def running_pids(self) -> list[int]:
        """The processes that this node has ever started and that still run."""
        self._ever_started = {(pid, at) for pid, at in self._ever_started if _start_time(pid) == at}
        return [pid for pid, _ in self._ever_started]

    def memory_mb(self) -> float:
        """The private memory of the process and its children, resident or swapped."""
        self._track_processes()
        kilobytes = 0
        for pid in self.running_pids():
            with suppress(OSError):
                status = Path(f"/proc/{pid}/status").read_text()
                kilobytes += sum(map(int, re.findall(r"(?:RssAnon|VmSwap):\s+(\d+)", status)))
        return kilobytes / 1024

    def _launch(self) -> None:
        with self.log.open("a") as log:
            self._log_start = log.tell()
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=_end_with_parent,
                **self._options,
            )
        self._track_processes()

    def _log_since_launch(self) -> str:
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    async def _is_ready(self) -> bool:
        raise NotImplementedError

    def _after_failed_start(self) -> None:
        raise RuntimeError(f"{self.name} did not start: {self._log_since_launch()}")

    async def _wait_for_exit(self) -> None:
        while self.process.poll() is None or self.running_pids():  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)

    def _track_processes(self) -> None:
        if self.process.poll() is None:
            pids = [self.process.pid, *_children(self.process.pid)]
            self._ever_started |= {(pid, at) for pid in pids if (at := _start_time(pid))}

    def _signal(self, number: signal.Signals) -> None:
        for pid in self.running_pids():
            with suppress(ProcessLookupError):
                os.kill(pid, number)


class PostgresNode(Node):
    stop_signal = signal.SIGINT

    def __init__(
        self, folder: Path, command: Sequence[str], url: str, **options: Unpack[ProcessOptions]
    ) -> None:
        super().__init__("postgres", folder, command, **options)
        self.url = url

    async def _is_ready(self) -> bool:
        with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
            await (await asyncpg.connect(self.url)).close()
            return True
        return False


class RedisNode(Node):
    """A Redis that keeps its data when it is stopped, and loses it all when it is killed."""

    def __init__(
        self,
        folder: Path,
        command: Sequence[str],
        url: str,
        snapshot: Path,
        **options: Unpack[ProcessOptions],
    ) -> None:
        super().__init__("redis", folder, command, **options)
        self._url, self._snapshot = url, snapshot

    async def command(self, *words: str) -> object:
        async with Redis.from_url(self._url) as redis:
            # redis-py leaves this one method unannotated.
            return await redis.execute_command(*words)  # type: ignore[no-untyped-call]

    async def start(self) -> None:
        await super().start()
        self._snapshot.unlink(missing_ok=True)
        # With a save point a day away, Redis saves when it is stopped and at no other time.
        await self.command("CONFIG", "SET", "save", "86400 1")

    async def _is_ready(self) -> bool:
        with suppress(RedisError):
            return bool(await self.command("PING"))
        return False


class Worker(Node):
    subcommand = "worker"

    def __init__(self, name: str, folder: Path, settings: Mapping[str, object]) -> None:
        super().__init__(name, folder, [*COMMAND, self.subcommand], env=environment(settings))

    async def _is_ready(self) -> bool:
        return "Threadline is" in self._log_since_launch()

    def _after_failed_start(self) -> None:
        """Threadline exits if PostgreSQL is down, so relaunch it, as a service manager would."""
        if not re.search("^threadline: .*database", self._log_since_launch(), re.MULTILINE):
            super()._after_failed_start()
        self._launch()


class Server(Worker):
    subcommand = "serve"
    # The URL is None while the server is down, because another process may take its port.
    url: str | None = None

    @property
    def live_url(self) -> str:
        assert self.url, f"{self.name} is down"
        return self.url

    async def stop(self) -> None:
        self.url = None
        await super().stop()

    async def kill(self) -> None:
        self.url = None
        await super().kill()

    async def _is_ready(self) -> bool:
        if banner := re.search(r"Threadline is at (\S+)/graphql\n", self._log_since_launch()):
            with suppress(httpx.TransportError):
                async with httpx.AsyncClient(trust_env=False, verify=False) as http:
                    (await http.get(f"{banner[1]}/healthz")).raise_for_status()
                self.url = f"{banner[1]}/graphql"
        return bool(self.url)


def _end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _stat(pid: int) -> list[str] | None:
    """The fields of proc_pid_stat(5), from the third on."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return None


def _start_time(pid: int) -> str | None:
    """When the process started, in clock ticks since boot, or None if it has ended."""
    stat = _stat(pid)
    return stat[19] if stat and stat[0] != "Z" else None


def _children(parent: int) -> list[int]:
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if (stat := _stat(pid)) and int(stat[1]) == parent]
