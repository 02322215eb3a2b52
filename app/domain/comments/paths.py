"""Materialised paths: the numbers from a top-level comment down, in 4-character base-36 blocks."""

import string
from typing import NamedTuple

LEVELS = 20
# The parent of top-level comments: the number kept for the thread's own text.
TOP = 0

_DIGITS = string.digits + string.ascii_lowercase
_BASE = len(_DIGITS)
_BLOCK = 4
LAST_NUMBER: int = _BASE**_BLOCK - 1


class TreePosition(NamedTuple):
    parent: int
    depth: int
    path: str


def position_under(parent_path: str, number: int) -> TreePosition:
    """Where a new comment goes. A reply to the last level becomes that comment's sibling."""
    return position_of(parent_path[: (LEVELS - 1) * _BLOCK] + _block(number))


def position_of(path: str) -> TreePosition:
    above = path[:-_BLOCK]
    return TreePosition(int(above[-_BLOCK:], _BASE) if above else TOP, len(above) // _BLOCK, path)


def shifted(path: str, offset: int) -> str:
    """The path once every number of its thread has risen by the offset."""
    return "".join(_block(number + offset) for number in numbers_in(path))


def _block(number: int) -> str:
    return "".join(_DIGITS[number // _BASE**power % _BASE] for power in reversed(range(_BLOCK)))


def numbers_in(path: str) -> list[int]:
    return [int(path[start : start + _BLOCK], _BASE) for start in range(0, len(path), _BLOCK)]
