"""Public ids. Clients store them, so their form is permanent."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from app.domain.errors import BadInput
from app.domain.opaque import seal, unseal


class CommentId(NamedTuple):
    thread_id: int
    number: int


class ThreadId(NamedTuple):
    """Holds the whole key, because a thread has an id before anything of it is stored."""

    site_id: int
    first_key: str


class UserId(NamedTuple):
    number: int


class RecordKind(StrEnum):
    """These have ids, but `node` does not find them."""

    REVIEW = "r"
    BRIGADE = "b"
    AUDIT_ENTRY = "a"
    API_KEY = "k"
    WEBHOOK = "w"
    DELIVERY = "d"
    NOTIFICATION = "n"


def record_id(kind: RecordKind, number: int) -> str:
    return seal(f"{kind}:{number}".encode())


# A busy thread is rendered again and again, with much the same hundreds of ids.
@lru_cache(maxsize=20_000)
def comment_id(thread_id: int, number: int) -> str:
    return seal(b"c:%d:%d" % (thread_id, number))


def thread_id(site_id: int, first_key: str) -> str:
    return seal(f"t:{site_id}:{first_key}".encode())


@lru_cache(maxsize=20_000)
def user_id(number: int) -> str:
    return seal(b"u:%d" % number)


# The digit counts keep a forged number within its column's range.
_BIGINT, _INTEGER = "(0|[1-9][0-9]{0,17})", "(0|[1-9][0-9]{0,8})"
_COMMENT = re.compile(f"c:{_BIGINT}:{_INTEGER}")
_THREAD = re.compile(f"t:{_INTEGER}:(.+)", re.DOTALL)
_USER = re.compile(f"u:{_BIGINT}")


def parse_id(field: str, text: str) -> CommentId | ThreadId | UserId:
    content = _content(text)
    if match := _COMMENT.fullmatch(content):
        return CommentId(int(match[1]), int(match[2]))
    if match := _THREAD.fullmatch(content):
        return ThreadId(int(match[1]), match[2])
    if match := _USER.fullmatch(content):
        return UserId(int(match[1]))
    raise BadInput(field, "is not an id from this server")


def parse_comment_id(field: str, text: str) -> CommentId:
    parsed = parse_id(field, text)
    if not isinstance(parsed, CommentId):
        raise BadInput(field, "is not the id of a comment")
    return parsed


def parse_user_id(field: str, text: str) -> int:
    parsed = parse_id(field, text)
    if not isinstance(parsed, UserId):
        raise BadInput(field, "is not the id of a user")
    return parsed.number


def parse_record_id(kind: RecordKind, field: str, text: str) -> int:
    digits = _BIGINT if kind in (RecordKind.DELIVERY, RecordKind.NOTIFICATION) else _INTEGER
    if match := re.fullmatch(f"{kind}:{digits}", _content(text)):
        return int(match[1])
    raise BadInput(field, f"is not the id of any {kind.name.lower().replace('_', ' ')}")


def _content(text: str) -> str:
    try:
        return unseal(text).decode()
    except ValueError:
        return ""
