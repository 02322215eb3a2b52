"""The processes of a cluster. Each is a child of this one, and is signalled by its id."""

import asyncio
import ctypes
import os
import re
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import asyncpg
import httpx
from redis import RedisError
from redis.asyncio import Redis

from tests.support.processes import COMMAND, environment

_POLL_SECONDS = 0.05
_PR_SET_PDEATHSIG = 1


class Node:
    stop_signal = signal.SIGTERM

    def __init__(self, name, folder, command, **options):
        self.name, self.log = name, folder / f"{name}.log"
        self._command, self._options = command, options
        self.process = None
        # Each with its start time, because an id can be given out again.
        self._ever_started = set()
        self.slowest_stop = 0

    async def start(self):
        self._launch()
        while not await self._is_ready():
            if self.process.poll() is not None:
                self._after_failed_start()
            await asyncio.sleep(_POLL_SECONDS)

    async def stop(self):
        began = asyncio.get_running_loop().time()
        self._note_family()
        self.process.send_signal(self.stop_signal)
        self.thaw()
        await self._ended()
        self.slowest_stop = max(self.slowest_stop, asyncio.get_running_loop().time() - began)

    async def kill(self):
        self.freeze()
        self._signal(signal.SIGKILL)
        await self._ended()

    def freeze(self):
        # The parent first, so that it makes no more children.
        self.process.send_signal(signal.SIGSTOP)
        self._note_family()
        self._signal(signal.SIGSTOP)

    def thaw(self):
        self._signal(signal.SIGCONT)

    def running(self):
        """The ids of all that it has ever started, and that has not ended."""
        self._ever_started = {(pid, at) for pid, at in self._ever_started if _began(pid) == at}
        return [pid for pid, _ in self._ever_started]

    def megabytes(self):
        """Resident and private, with its children's."""
        self._note_family()
        kilobytes = 0
        for pid in self.running():
            with suppress(OSError):
                status = Path(f"/proc/{pid}/status").read_text()
                kilobytes += sum(map(int, re.findall(r"(?:RssAnon|VmSwap):\s+(\d+)", status)))
        return kilobytes / 1024

    def _launch(self):
        with self.log.open("a") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=_end_with_parent,
                **self._options,
            )
        self._note_family()

    def _said(self):
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    async def _is_ready(self):
        raise NotImplementedError

    def _after_failed_start(self):
        raise RuntimeError(f"{self.name} did not start: {self._said()}")

    async def _ended(self):
        while self.process.poll() is None or self.running():  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)

    def _note_family(self):
        if self.process.poll() is None:
            family = [self.process.pid, *_children(self.process.pid)]
            self._ever_started |= {(pid, at) for pid in family if (at := _began(pid))}

    def _signal(self, number):
        for pid in self.running():
            with suppress(ProcessLookupError):
                os.kill(pid, number)


class PostgresNode(Node):
    stop_signal = signal.SIGINT

    def __init__(self, folder, command, url, **options):
        super().__init__("postgres", folder, command, **options)
        self.url = url

    async def _is_ready(self):
        with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
            await (await asyncpg.connect(self.url)).close()
            return True
        return False


class RedisNode(Node):
    """It comes back from a stop with its data, and from a kill with none."""

    def __init__(self, folder, command, url, snapshot, **options):
        super().__init__("redis", folder, command, **options)
        self._url, self._snapshot = url, snapshot

    async def command(self, *words):
        async with Redis.from_url(self._url) as redis:
            return await redis.execute_command(*words)

    async def start(self):
        await super().start()
        self._snapshot.unlink(missing_ok=True)
        # So that it saves when it is stopped, and at no other time.
        await self.command("CONFIG", "SET", "save", "86400 1")

    async def _is_ready(self):
        with suppress(RedisError):
            return await self.command("PING")
        return False


class Worker(Node):
    subcommand = "worker"

    def __init__(self, name, folder, settings):
        super().__init__(name, folder, [*COMMAND, self.subcommand], env=environment(settings))

    async def _is_ready(self):
        return "Threadline is" in self._said()

    def _after_failed_start(self):
        """It refuses to start without PostgreSQL, so this does what a service manager would."""
        if not re.search("^threadline: .*database", self._said(), re.MULTILINE):
            super()._after_failed_start()
        self._launch()


class Server(Worker):
    subcommand = "serve"
    # None while it is down, because something else may take its port.
    url = None

    async def stop(self):
        self.url = None
        await super().stop()

    async def kill(self):
        self.url = None
        await super().kill()

    async def _is_ready(self):
        if banner := re.search(r"Threadline is at (\S+)/graphql\n", self._said()):
            with suppress(httpx.TransportError):
                async with httpx.AsyncClient(trust_env=False, verify=False) as http:
                    (await http.get(f"{banner[1]}/healthz")).raise_for_status()
                self.url = f"{banner[1]}/graphql"
        return bool(self.url)


def _end_with_parent():
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _stat(pid):
    """The fields of proc_pid_stat(5), from the third on."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return None


def _began(pid):
    """None if it has ended."""
    stat = _stat(pid)
    return stat[19] if stat and stat[0] != "Z" else None


def _children(parent):
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if (stat := _stat(pid)) and int(stat[1]) == parent]
