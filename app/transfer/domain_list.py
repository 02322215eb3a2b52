"""Reads a list of domains: one on each line, or in the format of a hosts file."""

import ipaddress
from collections.abc import Iterable

from app.domain.moderation.domain_names import check_domain


def read_domain_list(lines: Iterable[str]) -> set[str]:
    """Returns the listed domains. Raises ValueError, naming the line, for a bad entry."""
    domains: set[str] = set()
    for number, line in enumerate(lines, start=1):
        names = line.partition("#")[0].split()
        if len(names) > 1 and _is_address(names[0]):
            # A hosts file also names the machine itself.
            names = [name for name in names[1:] if "." in name and not _is_address(name)]
        elif len(names) > 1:
            raise ValueError(f"line {number} has more than one word")
        try:
            domains.update(map(check_domain, names))
        except ValueError as error:
            raise ValueError(f"line {number} {error}") from None
    if not domains:
        raise ValueError("it has no domains")
    return domains


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True
