"""What a reader of another system's file hands to the import action."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from app.domain.records import State


class ImportedComment(NamedTuple):
    source_id: str
    # Empty for a top-level comment.
    parent_source_id: str
    author: str | None
    state: State
    body: str | None
    created_at: datetime
    edited_at: datetime | None = None
    upvotes: int = 0
    downvotes: int = 0


@dataclass
class ImportedThread:
    provider: str
    key: str | None = None
    title: str | None = None
    url: str | None = None
    comments: list[ImportedComment] = field(default_factory=list)
    # Comments that the file mentions but does not hold.
    not_included: int = 0
