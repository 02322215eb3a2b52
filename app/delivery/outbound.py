"""Calls an address that a site has chosen, without letting it reach into the operator's network."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Mapping
from functools import cache

import httpx

from app.domain.errors import BadInput, Outage
from app.domain.text import check_url

_SECONDS = 5
_LONGEST_ANSWER = 16 * 1024


class Unreachable(Outage):
    def __init__(self, problem: str, status: int | None = None) -> None:
        super().__init__(problem)
        self.status = status


async def check_endpoint(field: str, url: str, may_be_private: bool) -> None:
    """For when an address is set. It is checked again at each use."""
    try:
        await _address_of(check_url(field, url), may_be_private)
    except Unreachable as error:
        raise BadInput(field, f"cannot be used: {error}") from None


async def _address_of(url: str, may_be_private: bool) -> str:
    try:
        async with asyncio.timeout(_SECONDS):
            host = httpx.URL(url).raw_host.decode()
            found = await asyncio.get_running_loop().getaddrinfo(
                host, None, type=socket.SOCK_STREAM
            )
    except (OSError, ValueError, httpx.InvalidURL):
        raise Unreachable("its host cannot be found") from None
    addresses = [ipaddress.ip_address(entry[4][0]) for entry in found]
    if not (may_be_private or all(map(_is_public, addresses))):
        raise Unreachable("its address is private, and PRIVATE_ENDPOINTS is off")
    # A name such as localhost has both kinds, and the server behind it may listen on one.
    return str(min(addresses, key=lambda address: address.version))


async def post(
    url: str, body: bytes, headers: Mapping[str, str], may_be_private: bool, seconds: int = _SECONDS
) -> bytes:
    """Gives the answer's start. Connects to the address that it checked, with no redirects."""
    address, target = await _address_of(url, may_be_private), httpx.URL(url)
    headers = {"host": target.netloc.decode(), "content-type": "application/json", **headers}
    try:
        async with (
            asyncio.timeout(seconds),
            httpx.AsyncClient(verify=_tls(), timeout=None, trust_env=False) as client,
            client.stream(
                "POST",
                target.copy_with(host=address),
                content=body,
                headers={**headers, "accept-encoding": "identity"},
                extensions={"sni_hostname": target.raw_host.decode()},
            ) as response,
        ):
            if not response.is_success:
                raise Unreachable(
                    f"it answered with status {response.status_code}", response.status_code
                )
            answer = b""
            async for chunk in response.aiter_raw():
                if len(answer := answer + chunk) > _LONGEST_ANSWER:
                    break
            return answer
    except (httpx.HTTPError, OSError, OverflowError) as error:
        raise Unreachable(f"it did not answer ({type(error).__name__})") from None


def _is_public(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    # Reserved IPv6 ranges include those that wrap an IPv4 address.
    return address.is_global and not (address.is_multicast or address.is_reserved)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
