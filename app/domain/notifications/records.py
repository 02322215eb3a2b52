"""The entries of a user's inbox."""

from enum import StrEnum, auto
from typing import NamedTuple

from app.domain.ids import CommentId


class NotificationKind(StrEnum):
    REPLY = auto()
    MENTION = auto()
    ANSWER_REQUEST = auto()


class Notification(NamedTuple):
    turn: int
    comment: CommentId
    kind: NotificationKind
    is_read: bool
