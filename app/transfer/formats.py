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

_HEAD_BYTES = 64 * 1024
_GZIP = b"\x1f\x8b"
_BYTE_ORDER_MARKS_AND_SPACE = b"\xef\xbb\xbf\xfe\xff \t\r\n"
# The first of these to appear as a key decides. Only Reddit has the first group.
_TELLING_KEY = re.compile(rb'"(?:(kind|data)|created_at|created_at_i|story_id|points|type)"\s*:')


def unpacked(file: BufferedReader) -> BufferedReader:
    is_packed = file.peek().startswith(_GZIP)
    stream: Any = GzipFile(fileobj=file) if is_packed else file
    # The buffer is what `read_source` can look at without reading.
    return BufferedReader(stream, _HEAD_BYTES)


def read_source(file: BufferedReader) -> ImportSource:
    """The one place that knows every format. Reads nothing until the records are asked for."""
    head = file.peek()
    # Without its NULs, the markup of UTF-16 is ASCII.
    markup = head.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS_AND_SPACE)
    if markup.startswith(b"<"):
        return _xml_source(file, head)
    if (key := _TELLING_KEY.search(markup)) and not key[1]:
        return ImportSource("hackernews", read_hacker_news(file))
    return ImportSource("reddit", read_reddit(file))


def _xml_source(file: BufferedReader, head: bytes) -> ImportSource:
    if (root := root_of(head)) is not None:
        if local_name(root) == "disqus":
            return ImportSource("disqus", read_disqus(file))
        if any("wordpress.org/export/" in namespace for namespace in root.nsmap.values()):
            return ImportSource("wordpress", read_wordpress(file))
    raise ValueError("not valid JSON, nor the XML that Disqus or WordPress exports")
