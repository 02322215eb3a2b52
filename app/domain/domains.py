"""Domain names, as the lists of allowed and blocked ones hold them."""

import re
from collections.abc import Container

from app.domain.keys import normal_host

_DOMAIN = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_LONGEST = 253
_MOST_LABELS = 10


def normal_domain(text: str) -> str:
    return (text if text.isascii() else normal_host(text[:_LONGEST])).lower().strip(".")


def check_domain(text: str) -> str:
    domain = normal_domain(text.strip().removeprefix("*."))
    if len(text) > _LONGEST or not _DOMAIN.fullmatch(domain):
        raise ValueError(f"has {text[:100]!a}, which is not a domain such as example.com")
    return domain


def with_parents(host: str) -> list[str]:
    """A listed domain covers its subdomains. The most specific comes first."""
    labels = host.rsplit(".", _MOST_LABELS)
    return [".".join(labels[start:]) for start in range(len(labels))]


def closest_listed(host: str, domains: Container[str]) -> str:
    """The entry that covers the host, or an empty text."""
    return next((domain for domain in with_parents(host) if domain in domains), "")
