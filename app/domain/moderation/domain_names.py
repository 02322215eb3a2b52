"""Domain names, as the lists of allowed and blocked ones hold them.

They are compared in Unicode: IDNA's encoder takes half a second over one hostile comment.
"""

import re
from collections.abc import Container
from contextlib import suppress

from app.domain.moderation.words import without_disguise

_LABEL = r"[a-z0-9_\x80-\U0010ffff-]{1,63}"
_DOMAIN = re.compile(rf"{_LABEL}(\.{_LABEL})*")
_PUNYCODE = re.compile(r"(?<![^.])xn--([a-z0-9-]{1,59})(?![^.])")
_LONGEST = 253
_MAX_LABELS = 10


def normal_domain(text: str) -> str:
    """The host that a browser would go to."""
    decoded = _PUNYCODE.sub(_decoded, without_disguise(text))
    return without_disguise(decoded).strip(".")[-_LONGEST:]


def _decoded(label: re.Match[str]) -> str:
    with suppress(UnicodeError):
        return label[1].encode().decode("punycode")
    return label[0]


def check_domain(text: str) -> str:
    domain = normal_domain(text.strip().removeprefix("*."))
    if len(text) > _LONGEST or not _DOMAIN.fullmatch(domain):
        raise ValueError(f"has {text[:100]!a}, which is not a domain such as example.com")
    return domain


def with_parents(host: str) -> list[str]:
    """A listed domain covers its subdomains. The most specific comes first."""
    labels = host.rsplit(".", _MAX_LABELS)
    return [".".join(labels[start:]) for start in range(len(labels))]


def closest_listed(host: str, domains: Container[str]) -> str:
    """The entry that covers the host, or an empty text."""
    return next((domain for domain in with_parents(host) if domain in domains), "")
