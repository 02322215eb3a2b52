"""The entries of a user's inbox."""

from enum import StrEnum, auto
from typing import NamedTuple

from app.domain.ids import CommentId


class NotificationKind(StrEnum):
    REPLY = auto()
    MENTION = auto()
    ANSWER_REQUEST = auto()


class Notification(NamedTuple):
    # The notification's queue position, which is also the number in its public id.
    turn: int
    comment: CommentId
    kind: NotificationKind
    is_read: bool
