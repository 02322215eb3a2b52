"""Who sent a request, and to which site."""

import ipaddress
from typing import NamedTuple

from app.domain.accounts.identity import Site, Viewer


class Caller(NamedTuple):
    site: Site
    viewer: Viewer | None
    # Its address and port, as a trusted proxy gives them, if there is one.
    peer: tuple[str, int] | None = None

    @property
    def network(self) -> str:
        """The address or, in IPv6, the block of them that one household gets."""
        try:
            address = ipaddress.ip_address(self.peer[0] if self.peer else "")
        except ValueError:
            return "unknown"
        if isinstance(address, ipaddress.IPv6Address):
            return str(
                address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False)
            )
        return str(address)

    @property
    def rate_limit_key(self) -> str:
        """Whose rate limits apply. A guest could simply become another."""
        user = self.viewer.user if self.viewer else None
        return self.network if user is None or user.is_guest else str(user.id)
