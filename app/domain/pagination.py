"""Page requests and cursors for lists other than sibling comments: queues, logs, histories."""

import struct
import zlib
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from app.domain import limits
from app.domain.errors import BadInput
from app.domain.opaque import decode_opaque, encode_opaque

# An item's sort key, of up to three numbers. A list is in ascending order of its keys.
ListKey = tuple[int, ...]

_FORMAT_VERSION = 1
_CURSOR = struct.Struct("!BI3q")
_MAX_KEY = 2**62
_UNIX_EPOCH = datetime.fromtimestamp(0, UTC)
_MAX_MICROSECONDS = 10**17


class PageRequest(NamedTuple):
    """A request for the first `size` items after a key. Its cursors fit only the named list."""

    list_name: str
    size: int
    after: ListKey | None

    @classmethod
    def of(cls, list_name: str, first: int | None, cursor: str | None) -> "PageRequest":
        size = limits.DEFAULT_PAGE if first is None else first
        page_request = cls(list_name, limits.in_range("first", size, 0, limits.PAGE), None)
        if cursor is None:
            return page_request
        try:
            key = _CURSOR.unpack(decode_opaque(cursor))[2:]
        except (ValueError, struct.error):
            key = ()
        if page_request.cursor(key) != cursor or max(map(abs, key)) > _MAX_KEY:
            raise BadInput("after", "is not a cursor of this list")
        return page_request._replace(after=key)

    @property
    def bounds(self) -> dict[str, object]:
        """The SQL parameters. They ask for one extra row, which tells whether the list goes on."""
        return {"after": self.after or (-_MAX_KEY,) * 3, "limit": self.size + 1}

    @property
    def before(self) -> datetime:
        """The cursor's time, for a list whose keys begin with a time in negative microseconds."""
        seniority = self.after[0] if self.after else -_MAX_KEY
        return _UNIX_EPOCH + timedelta(microseconds=min(max(-seniority, 0), _MAX_MICROSECONDS))

    def cursor(self, key: ListKey) -> str:
        name = zlib.crc32(self.list_name.encode())
        return encode_opaque(_CURSOR.pack(_FORMAT_VERSION, name, *(*key, 0, 0, 0)[:3]))
