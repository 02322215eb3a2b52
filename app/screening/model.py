"""The local classifier, in its own process, where it can neither stall nor crash the server."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Mapping, Sequence
from contextlib import suppress

import orjson

from app.domain.errors import Outage
from app.domain.moderation.verdicts import Signal, SignalKind


class ModelDown(Outage):
    """The classifier's process has ended, or could not score the texts."""


class LocalModel:
    """The client of the classifier's process, which starts on first use and again if it dies."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._process: Process | None = None
        self._lock = asyncio.Lock()

    async def signals(
        self, texts: Sequence[str], site_heads: Mapping[str, str]
    ) -> list[list[Signal]]:
        """Scores texts. `site_heads`, as JSON by label, replace the shipped classifier heads."""
        async with self._lock:
            line = await self._request(orjson.dumps([texts, site_heads]))
        if not line:
            raise ModelDown("its process has ended")
        if "error" in (response := orjson.loads(line)):
            raise ModelDown(response["error"])
        return [
            [Signal(SignalKind(label), round(value, 3)) for label, value in scores.items()]
            for scores in response["scores"]
        ]

    async def close(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()

    async def _request(self, line: bytes) -> bytes:
        if self._process is None or self._process.returncode is not None:
            # -P: a folder named `app` where the server was started must not be taken for ours.
            command = (sys.executable, "-P", "-m", "app.screening.classifier", self._name)
            self._process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(line + b"\n")
        return await self._process.stdout.readline()
