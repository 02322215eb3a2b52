"""Tells from a file's first bytes which reader it needs."""

import re
from gzip import GzipFile
from io import BufferedReader
from typing import Any

from app.domain.transfer.records import ImportSource
from app.transfer.disqus import read_disqus
from app.transfer.hacker_news import read_hacker_news
from app.transfer.reddit import read_reddit
from app.transfer.wordpress import read_wordpress
from app.transfer.xml_stream import local_name, root_of

_PEEK_BYTES = 64 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_BYTE_ORDER_MARKS_AND_SPACE = b"\xef\xbb\xbf\xfe\xff \t\r\n"
# The first of these keys to appear decides the format. Only Reddit has `kind` and `data`.
_DISTINCTIVE_KEY = re.compile(
    rb'"(?:(kind|data)|created_at|created_at_i|story_id|points|type)"\s*:'
)


def decompressed(file: BufferedReader) -> BufferedReader:
    """Wraps a file for `read_source`, and decompresses it if it is gzipped."""
    is_gzipped = file.peek().startswith(_GZIP_MAGIC)
    stream: Any = GzipFile(fileobj=file) if is_gzipped else file
    # The buffer's size is how far `read_source` can peek without consuming anything.
    return BufferedReader(stream, _PEEK_BYTES)


def read_source(file: BufferedReader) -> ImportSource:
    """Detects a file's format. Nothing is consumed until the records are iterated."""
    first_bytes = file.peek()
    # Without its NULs, the markup of UTF-16 is ASCII.
    markup = first_bytes.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS_AND_SPACE)
    if markup.startswith(b"<"):
        return _xml_source(file, first_bytes)
    if (key := _DISTINCTIVE_KEY.search(markup)) and not key[1]:
        return ImportSource("hackernews", read_hacker_news(file))
    return ImportSource("reddit", read_reddit(file))


def _xml_source(file: BufferedReader, first_bytes: bytes) -> ImportSource:
    if (root := root_of(first_bytes)) is not None:
        if local_name(root) == "disqus":
            return ImportSource("disqus", read_disqus(file))
        if any("wordpress.org/export/" in namespace for namespace in root.nsmap.values()):
            return ImportSource("wordpress", read_wordpress(file))
    raise ValueError("not valid JSON, nor the XML that Disqus or WordPress exports")
