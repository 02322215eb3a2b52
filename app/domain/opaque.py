"""The text form of ids and cursors."""

from base64 import urlsafe_b64decode, urlsafe_b64encode


def seal(content: bytes) -> str:
    return urlsafe_b64encode(content).rstrip(b"=").decode()


def unseal(text: str) -> bytes:
    """Raises ValueError for anything that `seal` would not have written."""
    content = urlsafe_b64decode(text + "==")
    if seal(content) != text:
        raise ValueError("not in canonical form")
    return content
