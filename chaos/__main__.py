"""The command line of `scripts/chaos`."""

import argparse
import asyncio
import random
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path

from chaos.fault_run import run_faults
from chaos.faults import KINDS
from chaos.report import Report
from chaos.soak import soak

_SPARE_SECONDS, _SECONDS_PER_FAULT = 180, 10


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/chaos", description=sys.modules["chaos"].__doc__)
    parser.add_argument("--seed", type=int, default=1, help="fixes the faults and their order")
    parser.add_argument("--faults", type=int, default=len(KINDS), help="default: one of each kind")
    parser.add_argument("--subscribers", type=int, default=200, help="default: 200")
    parser.add_argument("--soak", type=float, metavar="MINUTES", help="no faults: watch the memory")
    parser.add_argument("--limit", type=float, metavar="SECONDS", help="fail if it takes longer")
    return parser.parse_args()


async def run(arguments: argparse.Namespace, logs: Path, report: Report) -> None:
    task = asyncio.current_task()
    assert task
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    if arguments.soak:
        seconds = arguments.soak * 60
        work = soak(logs, report, random.Random(arguments.seed), seconds)
    else:
        seconds = arguments.faults * _SECONDS_PER_FAULT
        work = run_faults(logs, report, arguments.seed, arguments.faults, arguments.subscribers)
    try:
        async with asyncio.timeout(arguments.limit or seconds + _SPARE_SECONDS):
            await work
    except (Exception, asyncio.CancelledError) as error:
        traceback.print_exc()
        report.violation(f"The run did not finish: {error!r}")


def main() -> None:
    arguments, report = parse_arguments(), Report()
    logs = Path(tempfile.mkdtemp(prefix="chaos-logs-"))
    # Not uvloop, on which httpx fails with AttributeError if a new connection is reset.
    asyncio.run(run(arguments, logs, report))
    print(report)
    if report.violations:
        sys.exit(f"The servers' logs are in {logs}")
    shutil.rmtree(logs)


main()
