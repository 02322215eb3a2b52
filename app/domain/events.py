"""Entries of a thread's event log, and the cursors that point into it."""

import struct
from enum import StrEnum
from typing import NamedTuple

from app.domain.errors import BadInput
from app.domain.opaque import seal, unseal

_FORMAT_VERSION = 1
_CURSOR = struct.Struct("!B16sqQ")


class Position(NamedTuple):
    thread_digest: bytes
    epoch: int
    sequence: int

    @property
    def cursor(self) -> str:
        return seal(_CURSOR.pack(_FORMAT_VERSION, *self))

    @classmethod
    def parse(cls, cursor: str) -> "Position":
        try:
            version, *fields = _CURSOR.unpack(unseal(cursor))
        except (ValueError, struct.error):
            version = None
        if version != _FORMAT_VERSION:
            raise BadInput("after", "is not an event cursor")
        return cls(*fields)

    def at(self, sequence: int) -> "Position":
        return Position(self.thread_digest, self.epoch, sequence)

    def leads_to(self, other: "Position") -> bool:
        """Whether `other` is this position, or a later one in the same log."""
        return other == self.at(other.sequence) and self.sequence <= other.sequence


class Kind(StrEnum):
    COMMENT_ADDED = "comment_added"
    COMMENT_CHANGED = "comment_changed"
    COUNTS_CHANGED = "counts_changed"
    THREAD_CHANGED = "thread_changed"
    RESYNC = "resync"


class Event(NamedTuple):
    """Says what changed and never how, so a replay cannot leak text that was removed since."""

    thread_id: int
    position: Position
    kind: Kind
    numbers: tuple[int, ...] = ()
