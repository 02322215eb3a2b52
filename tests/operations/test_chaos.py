"""The short form of `scripts/chaos`: one fault of each kind."""

import random
import subprocess
import sys

import pytest

from chaos.faults import KINDS, plan
from chaos.report import Report
from chaos.soak import check_memory
from tests.support.processes import ROOT, environment

pytestmark = pytest.mark.slow


def chaos(folder, *arguments):
    command = [sys.executable, "-m", "chaos", *arguments]
    variables = environment({"TMPDIR": folder})
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


def test_the_promises_survive_every_kind_of_fault(tmp_path):
    result = chaos(tmp_path, "--seed", "1")
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{len(KINDS)} faults in" in result.stdout
    assert "worker: 1 kill, 1 freeze, 1 restart (3 seen in mid-flush)" in result.stdout


def test_a_run_that_passes_its_limit_fails_and_says_so(tmp_path):
    result = chaos(tmp_path, "--limit", "0.1")
    assert result.returncode == 1
    assert "VIOLATION: The run did not finish: TimeoutError()\n1 violations" in result.stdout


def test_a_seed_fixes_the_faults_and_some_overlap():
    rounds = plan(random.Random(1), len(KINDS))
    assert rounds == plan(random.Random(1), len(KINDS)) != plan(random.Random(2), len(KINDS))
    assert sorted(fault[:2] for faults in rounds for fault in faults) == sorted(KINDS)
    assert len(rounds) < len(KINDS)


@pytest.mark.parametrize(("leak", "violations"), [(0, 0), (0.01, 1)])
def test_a_soak_tells_a_cache_that_fills_from_a_leak(leak, violations):
    report = Report()
    check_memory(report, "api", [80 + min(n, 100) / 2 + n % 3 + n * leak for n in range(600)])
    assert report.violations.total() == violations
