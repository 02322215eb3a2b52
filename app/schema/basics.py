"""The types that every subject uses."""

from datetime import datetime
from enum import Enum
from typing import Annotated

import strawberry
from strawberry.schema.types.base_scalars import wrap_parser

from app.domain.accounts.identity import Role
from app.domain.accounts.standing import BanKind, Erasure
from app.domain.comments.records import State, Vote
from app.domain.comments.sorts import Sort
from app.domain.integrations.records import DeliveryStatus, Scope, SiteEventKind
from app.domain.moderation.policy import Premoderation
from app.domain.moderation.records import (
    AuditAction,
    BrigadeStatus,
    Decision,
    ReportReason,
    ReviewStatus,
)
from app.domain.moderation.verdicts import SignalKind
from app.domain.notifications.records import NotificationKind
from app.domain.questions.feed import FollowKind
from app.domain.questions.records import QuestionState, RequestStatus


def _parse_instant(text: str) -> datetime:
    instant = datetime.fromisoformat(text)
    if instant.tzinfo is None:
        raise ValueError("It has no offset.")
    return instant


DATE_TIME = strawberry.scalar(
    name="DateTime",
    description="An instant, in RFC 3339 with an offset.",
    serialize=datetime.isoformat,
    parse_value=wrap_parser(_parse_instant, "DateTime"),
)


def _publish(enum: type[Enum], name: str, description: str) -> None:
    strawberry.enum(enum, name=name, description=description)


_publish(
    Sort,
    "CommentSort",
    "The order of siblings. BEST: by confidence that readers like it. HOT: by score, fading with "
    "age. TOP: by score. NEW and OLD: by time. CONTROVERSIAL: by many votes, evenly split.",
)
_publish(
    State,
    "CommentState",
    "PUBLISHED: readable. PENDING: held for a moderator. DELETED: by its author. REMOVED: by a "
    "moderator. The public gets a comment in the last three as a placeholder.",
)
_publish(Vote, "Vote", "A vote on a comment. NONE withdraws one.")
_publish(Role, "Role", "What the `role` claim of the viewer's token allows.")
_publish(ReportReason, "ReportReason", "Why a reader reports a comment.")
_publish(
    Decision,
    "ModerationDecision",
    "APPROVE publishes a comment, or restores it. REMOVE keeps its text for moderators only.",
)
_publish(
    BanKind,
    "BanKind",
    "BAN: the user cannot post, edit, vote or report. SHADOW: they can, and nobody else sees it. "
    "NONE lifts a ban.",
)
_publish(
    ReviewStatus,
    "ReviewStatus",
    "Waiting are FLAGGED, which is public, and HELD, which is not. APPROVED is by a moderator, and "
    "REMOVED by one or by the site's rules. WITHDRAWN: the comment was deleted.",
)
_publish(SignalKind, "SignalKind", "What a check found. docs/moderation.md describes each.")
_publish(
    BrigadeStatus,
    "BrigadeStatus",
    "OPEN: waiting for a moderator. VOIDED: its votes do not count. KEPT: they do.",
)
_publish(AuditAction, "AuditAction", "What an entry of the audit log records.")
_publish(
    Premoderation,
    "Premoderation",
    "Which comments are held whatever their score. FIRST: those of a user with none published.",
)
_publish(Erasure, "Erasure", "How far the erasing of a user has come.")
_publish(
    Scope,
    "Scope",
    "What an API key may do. READ: the site's feed and lists. WRITE: post, vote and report in its "
    "own name. THREADS: set titles, URLs and keys. MODERATE and ADMIN: what those roles may, apart "
    "from WRITE.",
)
_publish(
    SiteEventKind,
    "SiteEventKind",
    "As the types of ThreadEvent. RESYNC: much changed at once, so read the thread again.",
)
_publish(DeliveryStatus, "DeliveryStatus", "FAILED: there will be no further attempt.")
_publish(NotificationKind, "NotificationKind", "Why a user is told of a comment.")
_publish(
    QuestionState,
    "QuestionState",
    "CLOSED: only moderators answer, and replies, edits and votes go on. MERGED: a duplicate.",
)
_publish(FollowKind, "FollowKind", "What can be followed. A question is a THREAD.")
_publish(RequestStatus, "AnswerRequestStatus", "EXPIRED: it was still PENDING at `expiresAt`.")

SortArgument = Annotated[Sort | None, strawberry.argument(description="The order of siblings.")]


@strawberry.interface(description="An object that `node` can find by its id.")
class Node:
    id: strawberry.ID = strawberry.field(description="Opaque, and the same for ever.")
