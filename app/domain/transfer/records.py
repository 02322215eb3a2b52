"""The records that a parser of another system's export yields, and the summary of an import."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from app.domain.comments.records import State


class Skip(StrEnum):
    """Why comments were not written, in the summary's words."""

    IMPORTED_BEFORE = "skipped: imported before"
    REPEATED = "skipped: in the file twice"
    HIDDEN_PAGE = "skipped: on a page that is private, password-protected, unpublished or deleted"
    UNKNOWN_PAGE = "skipped: their thread is not in the file"
    PINGBACK = "skipped: pingbacks and trackbacks"
    NOT_A_COMMENT = "skipped: notes and logs that WordPress stores as comments"
    BEHIND_MORE = 'not in the file: they are behind its "more" links'


class Skipped(NamedTuple):
    reason: Skip
    comments: int = 1


class ImportedAuthor(NamedTuple):
    # The author's id at the provider. It must be the same in every export.
    subject: str
    name: str
    email: str | None = None


class ImportedComment(NamedTuple):
    source_id: str
    # The parent's `source_id`, which is empty for a top-level comment.
    parent_source_id: str
    author: ImportedAuthor | None
    state: State
    body: str | None
    created_at: datetime
    edited_at: datetime | None = None
    upvotes: int = 0
    downvotes: int = 0
    is_spam: bool = False
    # The `ref` of the comment's thread, which can come earlier or later in the file.
    thread: str = ""


class ImportedThread(NamedTuple):
    # The thread's keys, with the preferred one first.
    keys: tuple[str, ...]
    title: str | None = None
    url: str | None = None
    # The name by which other records of the file refer to this thread.
    ref: str = ""
    # What top-level comments name as their parent, if they name one.
    source_id: str = ""
    is_closed: bool = False
    is_hidden: bool = False
    # The `ref` of a thread that must be public for this one to be.
    attached_to: str | None = None


ImportedRecord = ImportedComment | ImportedThread | Skipped


class ImportSource(NamedTuple):
    provider: str
    records: Iterable[ImportedRecord]


class Destination(NamedTuple):
    """A thread to import into, with the details of the file's threads that go into it."""

    key: str
    other_keys: list[str]
    title: str | None
    url: str | None
    is_closed: bool


@dataclass
class ImportSummary:
    threads: int = 0
    # The thread's key, if the file has only one thread.
    key: str | None = None
    authors: int = 0
    readable: int = 0
    held: int = 0
    removed: int = 0
    placeholders: int = 0
    # Placeholders with nothing readable below them. They are stored, and no list shows them.
    unlisted: int = 0
    # Comments imported as deleted, because their authors have been erased here.
    erased: int = 0
    # Replies moved to the top level, because their parents are missing or form a cycle.
    orphans: int = 0
    too_deep: int = 0
    empty_threads: int = 0
    # Keys that were not added, because another thread has them.
    taken_keys: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)
