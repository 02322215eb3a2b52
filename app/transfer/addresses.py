"""Gives imported threads the keys and URLs that they will have in Threadline."""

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


class UrlRewrite(NamedTuple):
    """A `--rewrite-url` rule: pages under one URL, by either scheme, are now under another."""

    old: re.Pattern[str]
    new: str

    @classmethod
    def between(cls, old: str, new: str) -> "UrlRewrite":
        before, after = _PREFIX.fullmatch(old), _PREFIX.fullmatch(new)
        if not (before and after):
            wrong = new if before else old
            raise SetupError(
                f"--rewrite-url takes addresses like https://example.com/blog, not {wrong!r}"
            )
        host, path = re.escape(before[2]), re.escape(before[3].rstrip("/"))
        pattern = re.compile(f"(?i:(https?://){host}){path}(?=[/?#]|$)")
        return cls(pattern, new.rstrip("/"))


def normalise_threads(
    records: Iterable[ImportedRecord], rewrites: Sequence[UrlRewrite]
) -> Iterator[ImportedRecord]:
    """Rewrites each thread's URL and keys, normalises the keys, and drops invalid values."""
    for record in records:
        yield _normalise_thread(record, rewrites) if isinstance(record, ImportedThread) else record


def _normalise_thread(thread: ImportedThread, rewrites: Sequence[UrlRewrite]) -> ImportedThread:
    keys = []
    # The old URLs stay keys, so that importing with and without a rewrite finds the same thread.
    for key in (*(_rewrite_url(key, rewrites) for key in thread.keys), *thread.keys):
        with suppress(BadInput):
            keys.append(normal_key(key))
    url, title = (
        _rewrite_url(thread.url or "", rewrites),
        (thread.title or "")[: limits.TITLE_CHARACTERS],
    )
    return thread._replace(
        keys=tuple(dict.fromkeys(keys)),
        title=None if is_blank(title) else title,
        url=url if is_web_url(url) else None,
    )


def _rewrite_url(url: str, rewrites: Sequence[UrlRewrite]) -> str:
    for rewrite in rewrites:
        if match := rewrite.old.match(url):
            return ("" if "://" in rewrite.new else match[1]) + rewrite.new + url[match.end() :]
    return url
