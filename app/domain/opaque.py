"""The text form of ids and cursors."""

from base64 import urlsafe_b64decode
from binascii import b2a_base64

_URL_SAFE = bytes.maketrans(b"+/", b"-_")


def encode_opaque(content: bytes) -> str:
    """Encodes as unpadded base64url. It skips `base64`'s wrappers, as a page has many ids."""
    return b2a_base64(content).translate(_URL_SAFE, b"=\n").decode()


def decode_opaque(text: str) -> bytes:
    """Raises ValueError for any text that `encode_opaque` would not have written."""
    content = urlsafe_b64decode(text + "==")
    if encode_opaque(content) != text:
        raise ValueError("not in canonical form")
    return content
