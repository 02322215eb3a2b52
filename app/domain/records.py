"""Threads and comments as they are stored. Field names are column names."""

from datetime import datetime
from enum import IntEnum, StrEnum
from typing import NamedTuple

from app.domain.events import Position
from app.domain.identity import User
from app.domain.ids import CommentId

# The id of a thread that nobody has written to.
UNSTORED = 0


class Thread(NamedTuple):
    site_id: int
    first_key: str
    key: str
    digest: bytes
    epoch: int
    id: int = UNSTORED
    title: str | None = None
    url: str | None = None
    comment_count: int = 0
    top_level_count: int = 0
    last_number: int = 0
    last_sequence: int = 0

    @property
    def head(self) -> Position:
        return Position(self.digest, self.epoch, self.last_sequence)


class State(StrEnum):
    PUBLISHED = "published"
    PENDING = "pending"
    DELETED = "deleted"
    REMOVED = "removed"


class Vote(IntEnum):
    UP = 1
    DOWN = -1
    NONE = 0


class Comment(NamedTuple):
    state: State
    author: User | None
    thread_id: int
    number: int
    parent: int
    depth: int
    path: str
    shadowed: bool
    was_public: bool
    listed: bool
    pinned: bool
    version: int
    body: str | None
    body_html: str | None
    idempotency_key: str | None
    created_at: datetime
    edited_at: datetime | None
    reply_count: int
    upvotes: int
    downvotes: int
    score: int
    best_rank: float
    hot_rank: float
    controversy: float
    seniority: int

    @property
    def id(self) -> CommentId:
        return CommentId(self.thread_id, self.number)
