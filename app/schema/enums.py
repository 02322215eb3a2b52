"""Registers the domain's enums with Strawberry, under their GraphQL names and descriptions."""

from enum import Enum

import strawberry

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


def _register(enum: type[Enum], name: str, description: str) -> None:
    strawberry.enum(enum, name=name, description=description)


_register(
    Sort,
    "CommentSort",
    "The order of siblings. BEST: by confidence that readers like it. HOT: by score, fading with "
    "age. TOP: by score. NEW and OLD: by time. CONTROVERSIAL: by many votes, evenly split.",
)
_register(
    State,
    "CommentState",
    "PUBLISHED: readable. PENDING: held for a moderator. DELETED: by its author. REMOVED: by a "
    "moderator. The public gets a comment in the last three as a placeholder.",
)
_register(Vote, "Vote", "A vote on a comment. NONE withdraws one.")
_register(Role, "Role", "What the `role` claim of the viewer's token allows.")
_register(ReportReason, "ReportReason", "Why a reader reports a comment.")
_register(
    Decision,
    "ModerationDecision",
    "APPROVE publishes a comment, or restores it. REMOVE keeps its text for moderators only.",
)
_register(
    BanKind,
    "BanKind",
    "BAN: the user cannot post, edit, vote or report. SHADOW: they can, and nobody else sees it. "
    "NONE lifts a ban.",
)
_register(
    ReviewStatus,
    "ReviewStatus",
    "Waiting are FLAGGED, which is public, and HELD, which is not. APPROVED is by a moderator, and "
    "REMOVED by one or by the site's rules. WITHDRAWN: the comment was deleted.",
)
_register(SignalKind, "SignalKind", "What a check found. docs/moderation.md describes each.")
_register(
    BrigadeStatus,
    "BrigadeStatus",
    "OPEN: waiting for a moderator. VOIDED: its votes do not count. KEPT: they do.",
)
_register(AuditAction, "AuditAction", "What an entry of the audit log records.")
_register(
    Premoderation,
    "Premoderation",
    "Which comments are held whatever their score. FIRST: those of a user with none published.",
)
_register(Erasure, "Erasure", "How far the erasing of a user has come.")
_register(
    Scope,
    "Scope",
    "What an API key may do. READ: the site's feed and lists. WRITE: post, vote and report in its "
    "own name. THREADS: set titles, URLs and keys. MODERATE and ADMIN: what those roles may, apart "
    "from WRITE.",
)
_register(
    SiteEventKind,
    "SiteEventKind",
    "As the types of ThreadEvent. RESYNC: much changed at once, so read the thread again.",
)
_register(DeliveryStatus, "DeliveryStatus", "FAILED: there will be no further attempt.")
_register(NotificationKind, "NotificationKind", "Why a user is told of a comment.")
_register(
    QuestionState,
    "QuestionState",
    "CLOSED: only moderators answer, and replies, edits and votes go on. MERGED: a duplicate.",
)
_register(FollowKind, "FollowKind", "What can be followed. A question is a THREAD.")
_register(RequestStatus, "AnswerRequestStatus", "EXPIRED: it was still PENDING at `expiresAt`.")
