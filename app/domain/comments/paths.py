"""Materialised paths, and the one rule for where a reply is placed.

A path has the numbers from a top-level comment down to the comment itself, each as four base-36
digits. A comment's parent and depth follow from it. A question's own text has the empty path.
"""

import string

from app.domain.errors import Locked

LEVELS = 20

_DIGITS = string.digits + string.ascii_lowercase
_BASE = len(_DIGITS)
_BLOCK = 4
LAST_NUMBER: int = _BASE**_BLOCK - 1
THREAD_IS_FULL = f"A thread holds at most {LAST_NUMBER:,} comments."


def path_under(parent_path: str, number: int) -> str:
    """The path of a new comment. A reply to the last level becomes that comment's sibling."""
    if number > LAST_NUMBER:
        raise Locked(THREAD_IS_FULL)
    return (parent_path[:-_BLOCK] if is_last_level(parent_path) else parent_path) + _block(number)


def is_last_level(path: str) -> bool:
    return len(path) == LEVELS * _BLOCK


def parent_of(path: str) -> int | None:
    """The parent's number, or None for a top-level comment and for a question."""
    return int(path[-2 * _BLOCK : -_BLOCK], _BASE) if len(path) > _BLOCK else None


def depth_of(path: str) -> int:
    return max(len(path) // _BLOCK - 1, 0)


def numbers_in(path: str) -> list[int]:
    return [int(path[start : start + _BLOCK], _BASE) for start in range(0, len(path), _BLOCK)]


def shifted(path: str, offset: int) -> str:
    """The path once every number of its thread has risen by the offset, as in a merge."""
    return "".join(_block(number + offset) for number in numbers_in(path))


def _block(number: int) -> str:
    return "".join(_DIGITS[number // _BASE**power % _BASE] for power in reversed(range(_BLOCK)))
