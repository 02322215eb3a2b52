"""Finds @mentions. Users have names and no handles, so a mention has several candidate names."""

import html
import re
from itertools import islice

_MAX_MENTIONS = 10
_MAX_NAME_PARTS = 10
# Text in a quotation, in code or in a link mentions nobody.
_IGNORED_ELEMENT = re.compile(r"<(blockquote|code|a)\b.*?</\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_MENTION = re.compile(r"(?<![\w@/])@(\w[^\n@]{0,80})")
# A name can end after a word, or after punctuation, as in "Sam Jr.".
_NAME_PART = re.compile(r"\w+(?:[-_]\w+)*|[^\w\s]")


def mentions_in(body_html: str) -> list[list[str]]:
    """For each mention, the names that it may mean, longest first."""
    if "@" not in body_html:
        return []
    text = html.unescape(_TAG.sub("", _IGNORED_ELEMENT.sub("\n", body_html)))
    tails = (match[1] for match in islice(_MENTION.finditer(text), _MAX_MENTIONS))
    return [
        [tail[: word.end()] for word in islice(_NAME_PART.finditer(tail), _MAX_NAME_PARTS)][::-1]
        for tail in tails
    ]
