"""The browser code's models, in Node, with no browser and no server."""

import subprocess

import pytest

from tests.support.processes import ROOT


@pytest.mark.parametrize("subject", ["widget", "console", "questions"])
def test_the_models(node, subject):
    command = [node, ROOT / f"tests/node/models/{subject}.mjs"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
