"""Thread keys. Stored threads are found by their normal form, so these rules must never change."""

import hashlib
import re
import string
from contextlib import suppress
from urllib.parse import quote, urlsplit

import idna

from app.domain import limits
from app.domain.text import check_text

_DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING_PARAMETER = re.compile(
    "utm_.*|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|srsltid|msclkid|twclid|ttclid|yclid"
    "|li_fat_id|igshid|igsh|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi",
    re.IGNORECASE,
)
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_PERCENT = re.compile("%([0-9A-Fa-f]{2})?")


def normal_key(key: str, field: str = "key") -> str:
    """Normalises a key that is an http(s) URL. Any other key is returned unchanged."""
    check_text(field, key, limits.KEY_CHARACTERS)
    try:
        normal = _normal_url(key.strip())
    except ValueError:
        return key
    # Escaping can lengthen a URL, and its normal form must be a valid key too.
    return check_text(field, normal, limits.KEY_CHARACTERS)


def key_digest(site_id: int, key: str) -> bytes:
    """The hash that is indexed in place of a key, which may be too long for a b-tree."""
    return hashlib.sha256(f"{site_id}:{key}".encode()).digest()[:16]


def _normal_url(text: str) -> str:
    url = urlsplit(text)
    if url.scheme not in _DEFAULT_PORTS or not url.hostname:
        raise ValueError("not an http(s) URL")
    normal = _normal_host(url.hostname)
    if url.port not in (None, _DEFAULT_PORTS[url.scheme]):
        normal += f":{url.port}"
    normal += _normal_path(url.path)
    if query := _normal_query(url.query):
        normal += f"?{query}"
    if url.fragment.startswith(("/", "!")):
        normal += f"#{_normal_escapes(url.fragment)}"
    return normal


def _normal_host(host: str) -> str:
    if ":" in host:
        return f"[{host}]"
    host = host.rstrip(".") or host
    # Browsers use UTS 46 too. Python's own codec would take straße.de for strasse.de.
    with suppress(idna.IDNAError):
        host = idna.encode(host, uts46=True).decode()
    return host


def _normal_path(path: str) -> str:
    segments: list[str] = []
    for segment in _normal_escapes(path).split("/"):
        if segment == "..":
            del segments[max(len(segments) - 1, 1) :]
        elif segment != ".":
            segments.append(segment)
    while segments and segments[-1] in ("", "index.html"):
        segments.pop()
    return "/".join(segments)


def _normal_query(query: str) -> str:
    parameters = _normal_escapes(query.replace("+", " ")).split("&")
    return "&".join(
        parameter
        for parameter in sorted(parameters)
        if parameter and not _TRACKING_PARAMETER.fullmatch(parameter.partition("=")[0])
    )


def _normal_escapes(part: str) -> str:
    """Unescapes unreserved characters, leaves delimiters, and escapes the rest in upper case."""

    def rewrite(match: re.Match[str]) -> str:
        byte = int(match[1], 16) if match[1] else ord("%")
        return chr(byte) if chr(byte) in _UNRESERVED else f"%{byte:02X}"

    return quote(_PERCENT.sub(rewrite, part), safe="%/?:@!$&()*+,;=")
