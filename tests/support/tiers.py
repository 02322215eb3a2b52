"""Splits a property test's seeds between the quick tier and `scripts/test --all`."""

import pytest


def seeds(count):
    """The seeds from 0 up, of which the quick tier runs only the last."""
    return [*(pytest.param(seed, marks=pytest.mark.slow) for seed in range(count - 1)), count - 1]
