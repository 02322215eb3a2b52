"""Finds @mentions. Users have names and no handles, so each could be any of a few names."""

import html
import re
from itertools import islice

_MAX_MENTIONS = 10
_MAX_ENDS = 10
# What is quoted, code, or part of a link calls nobody.
_SILENT = re.compile(r"<(blockquote|code|a)\b.*?</\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_MENTION = re.compile(r"(?<![\w@/])@(\w[^\n@]{0,80})")
# A name can end after a word, or after a mark, as in "Sam Jr.".
_END = re.compile(r"\w+(?:[-_]\w+)*|[^\w\s]")


def mentions_in(body_html: str) -> list[list[str]]:
    """For each mention, the names that it may mean, longest first."""
    if "@" not in body_html:
        return []
    text = html.unescape(_TAG.sub("", _SILENT.sub("\n", body_html)))
    tails = (match[1] for match in islice(_MENTION.finditer(text), _MAX_MENTIONS))
    return [
        [tail[: word.end()] for word in islice(_END.finditer(tail), _MAX_ENDS)][::-1]
        for tail in tails
    ]
