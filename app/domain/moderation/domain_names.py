"""Domain names, as the lists of allowed and blocked ones hold them.

They are compared in Unicode: IDNA's encoder takes half a second over one hostile comment.
"""

import re
from collections.abc import Container
from contextlib import suppress

from app.domain.moderation.words import canonical_text

_LABEL = r"[a-z0-9_\x80-\U0010ffff-]{1,63}"
_DOMAIN = re.compile(rf"{_LABEL}(\.{_LABEL})*")
_PUNYCODE = re.compile(r"(?<![^.])xn--([a-z0-9-]{1,59})(?![^.])")
_MAX_LENGTH = 253
_MAX_LABELS = 10


def normal_domain(text: str) -> str:
    """Returns the host that a browser would go to, in lower case with Punycode decoded."""
    decoded = _PUNYCODE.sub(_decode_label, canonical_text(text))
    return canonical_text(decoded).strip(".")[-_MAX_LENGTH:]


def _decode_label(label: re.Match[str]) -> str:
    with suppress(UnicodeError):
        return label[1].encode().decode("punycode")
    return label[0]


def check_domain(text: str) -> str:
    domain = normal_domain(text.strip().removeprefix("*."))
    if len(text) > _MAX_LENGTH or not _DOMAIN.fullmatch(domain):
        raise ValueError(f"has {text[:100]!a}, which is not a domain such as example.com")
    return domain


def with_parents(host: str) -> list[str]:
    """The host and its parent domains, most specific first. Listing any of them covers it."""
    labels = host.rsplit(".", _MAX_LABELS)
    return [".".join(labels[start:]) for start in range(len(labels))]


def closest_listed(host: str, domains: Container[str]) -> str:
    """The most specific listed domain that covers the host, or an empty string."""
    return next((domain for domain in with_parents(host) if domain in domains), "")
