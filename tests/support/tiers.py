"""Splits a property test's seeds between the quick tier and `scripts/test --all`."""

import pytest


def seeds(count):
    """The seeds from 0 up, of which the quick tier runs only the first."""
    return [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, count))]
