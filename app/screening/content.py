"""What a comment says and links to, read from its HTML: that is what its readers get."""

import hashlib
import html
import re
import string
from typing import NamedTuple
from urllib.parse import unquote

from app.domain.moderation.domain_names import normal_domain
from app.domain.moderation.words import readings_of, without_disguise

# The sanitiser has written this HTML, so attributes are in double quotes.
_TAG = re.compile(r'<(?:[^>"]|"[^"]*")*+>')
_ATTRIBUTE = re.compile(r' (href|title)="([^"]*)"')
# As browsers read it: the slashes are optional, and the host comes after any `@`.
_HOST = re.compile(r"[a-z]+:/*+(?:[^/?#]*@)?([^/?#:]*)", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?<![\w-])[\w-]++(?:\.[\w-]++)+", re.ASCII)
# Anybody may say "Thank you so much!" twice.
_SHORTEST_REPEAT = 20


class CommentContent(NamedTuple):
    readings: list[list[str]]
    # The host of each link.
    links: list[str]
    # Those, and whatever else is spelt like a host.
    hosts: set[str]
    fingerprint: int | None

    @classmethod
    def of(cls, body_html: str) -> "CommentContent":
        tags = " ".join(tag for tag in _TAG.findall(body_html) if tag.startswith("<a "))
        attributes = [(name, html.unescape(value)) for name, value in _ATTRIBUTE.findall(tags)]
        shown = html.unescape(_TAG.sub("", body_html.replace("<br>", " ")))
        text = " ".join([shown, *(value for name, value in attributes if name == "title")])
        links = [_host(value) for name, value in attributes if name == "href"]
        readings = readings_of(text)
        hosts = {*links, *_BARE_HOST.findall(without_disguise(text))}
        return cls(readings, links, hosts, _fingerprint(readings[0]))


def _host(address: str) -> str:
    match = _HOST.match(address)
    return normal_domain(unquote(match[1])) if match else ""


def _fingerprint(words: list[str]) -> int | None:
    text = " ".join(word for word in words if word not in string.punctuation)
    if len(text) < _SHORTEST_REPEAT:
        return None
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
