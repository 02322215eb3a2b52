"""A least-recently-used cache, bounded in bytes, whose entries can share memory."""

from collections import Counter, OrderedDict
from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class SharedPart(NamedTuple):
    """Memory that many entries hold on to, such as the document that their requests all sent."""

    identity: Hashable
    size: int


class SizedCache(Generic[Key, Value]):
    """A shared part is charged once, for as long as any entry has it.

    Reading changes nothing, so that it costs one dict lookup. `touch` marks an entry as used.
    """

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._bytes = 0
        self._values: dict[Key, Value] = {}
        # Least recently used first.
        self._charges: OrderedDict[Key, tuple[int, SharedPart]] = OrderedDict()
        self._holders: Counter[SharedPart] = Counter()
        self.get = self._values.get

    def put(self, key: Key, value: Value, size: int, shared: SharedPart) -> None:
        """Evicts others to make room. A value that could never fit only removes its old entry."""
        self.remove(key)
        if size + shared.size > self._max_bytes:
            return
        self._values[key], self._charges[key] = value, (size, shared)
        self._bytes += size + (0 if self._holders[shared] else shared.size)
        self._holders[shared] += 1
        while self._bytes > self._max_bytes:
            self.remove(next(iter(self._charges)))

    def touch(self, key: Key) -> None:
        if key in self._charges:
            self._charges.move_to_end(key)

    def remove(self, key: Key) -> None:
        if key not in self._charges:
            return
        size, shared = self._charges.pop(key)
        del self._values[key]
        self._bytes -= size
        self._holders[shared] -= 1
        if not self._holders[shared]:
            del self._holders[shared]
            self._bytes -= shared.size
