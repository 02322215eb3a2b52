"""Gives a file's threads the keys and URLs that they will have here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from app.domain import limits
from app.domain.comments.thread_keys import normal_key
from app.domain.errors import BadInput, SetupError
from app.domain.text import is_blank, is_web_url
from app.domain.transfer.records import ImportedRecord, ImportedThread

_PREFIX = re.compile(r"(https?://)?([\w\[][^\s/?#]*(?<!:))([^\s?#]*)", re.IGNORECASE)


class Move(NamedTuple):
    """Pages under one address, by either scheme, are now under another."""

    old: re.Pattern[str]
    new: str

    @classmethod
    def between(cls, old: str, new: str) -> "Move":
        before, after = _PREFIX.fullmatch(old), _PREFIX.fullmatch(new)
        if not (before and after):
            wrong = new if before else old
            raise SetupError(
                f"--rewrite-url takes addresses like https://example.com/blog, not {wrong!r}"
            )
        host, path = re.escape(before[2]), re.escape(before[3].rstrip("/"))
        pattern = re.compile(f"(?i:(https?://){host}){path}(?=[/?#]|$)")
        return cls(pattern, new.rstrip("/"))


def addressed(records: Iterable[ImportedRecord], moves: Sequence[Move]) -> Iterator[ImportedRecord]:
    for record in records:
        yield _addressed(record, moves) if isinstance(record, ImportedThread) else record


def _addressed(thread: ImportedThread, moves: Sequence[Move]) -> ImportedThread:
    keys = []
    # The old addresses stay keys, so that importing with and without a move finds one thread.
    for key in (*(_moved(key, moves) for key in thread.keys), *thread.keys):
        with suppress(BadInput):
            keys.append(normal_key(key))
    url, title = _moved(thread.url or "", moves), (thread.title or "")[: limits.TITLE_CHARACTERS]
    return thread._replace(
        keys=tuple(dict.fromkeys(keys)),
        title=None if is_blank(title) else title,
        url=url if is_web_url(url) else None,
    )


def _moved(url: str, moves: Sequence[Move]) -> str:
    for move in moves:
        if match := move.old.match(url):
            return ("" if "://" in move.new else match[1]) + move.new + url[match.end() :]
    return url
