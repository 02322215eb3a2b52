"""Runs `threadline doctor` and parses its output."""

import asyncio

from tests.support.processes import threadline


async def doctor(**settings):
    """Returns the exit code, and the (verdict, message) of each check by its name."""
    result = await asyncio.to_thread(threadline, "doctor", **settings)
    assert result.stderr == ""
    lines = result.stdout.splitlines()
    return result.returncode, {line[6:21].strip(): (line[:5].strip(), line[22:]) for line in lines}
