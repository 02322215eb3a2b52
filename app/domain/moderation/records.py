"""The records that moderators work with."""

from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from app.domain.comments.records import Comment, Vote
from app.domain.ids import CommentId
from app.domain.moderation.verdicts import Signal


class Decision(StrEnum):
    APPROVE = auto()
    REMOVE = auto()


class ReviewStatus(StrEnum):
    FLAGGED = auto()
    HELD = auto()
    APPROVED = auto()
    REMOVED = auto()
    WITHDRAWN = auto()


WAITING = (ReviewStatus.HELD, ReviewStatus.FLAGGED)


class Review(NamedTuple):
    """A comment's entry in the moderators' queue, which stays after they have decided."""

    id: int
    comment: CommentId
    status: ReviewStatus
    score: float
    signals: tuple[Signal, ...]
    decided_revision: int | None
    since: datetime

    def approves(self, comment: Comment) -> bool:
        """Whether this revision is approved, so that only a moderator or an edit can hide it."""
        return self.status is ReviewStatus.APPROVED and self.decided_revision == comment.revision


class ReportReason(StrEnum):
    SPAM = auto()
    ABUSE = auto()
    OFF_TOPIC = auto()
    ILLEGAL = auto()
    OTHER = auto()


class Report(NamedTuple):
    comment: CommentId
    user_id: int
    reason: ReportReason
    note: str | None
    created_at: datetime


class CheckKind(StrEnum):
    """The checks that run in the background, after a comment has been stored."""

    CLASSIFIER = auto()
    LINKS = auto()
    SITE_SCORER = auto()


class BrigadeStatus(StrEnum):
    OPEN = auto()
    VOIDED = auto()
    KEPT = auto()


class Brigade(NamedTuple):
    """A burst of votes in one direction on one comment, cast by new accounts."""

    id: int
    comment: CommentId
    direction: Vote
    status: BrigadeStatus
    votes: int
    first_vote_at: datetime
    last_vote_at: datetime


class AuditAction(StrEnum):
    APPROVE = auto()
    RESTORE = auto()
    HOLD = auto()
    REMOVE = auto()
    PIN = auto()
    UNPIN = auto()
    LOCK = auto()
    UNLOCK = auto()
    SET_SLOW_MODE = auto()
    DESCRIBE_THREAD = auto()
    CHANGE_KEY = auto()
    MERGE = auto()
    BAN = auto()
    SHADOW_BAN = auto()
    UNBAN = auto()
    ERASE_USER = auto()
    VOID_BRIGADE = auto()
    KEEP_BRIGADE = auto()
    UPDATE_POLICY = auto()
    CREATE_KEY = auto()
    REVOKE_KEY = auto()
    ROTATE_SECRET = auto()
    SAVE_WEBHOOK = auto()
    DELETE_WEBHOOK = auto()
    LINK_AUTHOR = auto()
    ACCEPT_ANSWER = auto()
    UNACCEPT_ANSWER = auto()
    CLOSE_QUESTION = auto()
    REOPEN_QUESTION = auto()
    SET_TOPICS = auto()
    SAVE_TOPIC = auto()
    DELETE_TOPIC = auto()


class AuditEntry(NamedTuple):
    """What goes into the audit log. It names what was acted on, and holds none of its text."""

    action: AuditAction
    user_id: int | None = None
    thread_id: int | None = None
    number: int | None = None
    reason: str | None = None
    detail: str | None = None

    @classmethod
    def on(
        cls, comment: Comment, action: AuditAction, reason: str | None = None, detail: str = ""
    ) -> "AuditEntry":
        author_id = comment.author.id if comment.author else None
        return cls(action, author_id, *comment.id, reason, detail or None)


class StoredAuditEntry(NamedTuple):
    id: int
    actor_id: int | None
    created_at: datetime
    entry: AuditEntry
