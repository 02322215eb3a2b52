"""A moderator's actions on one comment: approving, removing, pinning, and locking its branch."""

from typing import NamedTuple

from app.actions.comments.transitions import change_state
from app.actions.write import writing_as
from app.domain import limits
from app.domain.accounts.caller import Caller
from app.domain.comments.records import State
from app.domain.comments.visibility import is_public
from app.domain.errors import Conflict
from app.domain.events import EventKind
from app.domain.ids import CommentId
from app.domain.moderation.records import AuditAction, AuditEntry, Decision, ReviewStatus
from app.domain.permissions import require_moderator
from app.domain.text import check_note
from app.services import Services
from app.store.comments import comments, threads
from app.store.moderation import reports, reviews
from app.store.moderation.reviews import ReviewOutcome

_OUTCOMES = {
    Decision.APPROVE: (State.PUBLISHED, ReviewStatus.APPROVED, AuditAction.APPROVE),
    Decision.REMOVE: (State.REMOVED, ReviewStatus.REMOVED, AuditAction.REMOVE),
}


class DecisionRequest(NamedTuple):
    comment: CommentId
    decision: Decision
    reason: str | None
    # The revision that the moderator read.
    revision: int | None


async def moderate_comment(services: Services, caller: Caller, request: DecisionRequest) -> None:
    require_moderator(caller.viewer)
    reason = check_note("reason", request.reason)
    state, status, action = _OUTCOMES[request.decision]

    async with writing_as(services, caller, request.comment.thread_id) as write:
        thread, comment = await write.lock_comment(caller, request.comment)
        if comment.body is None:
            raise Conflict(f"This comment is {comment.state}, and has no text left to judge.")
        if request.revision not in (None, comment.revision):
            raise Conflict(
                "This comment has been edited. Read it again.", revision=comment.revision
            )
        review = await reviews.of(write.db, comment.id)
        if review and (review.status, review.decided_revision) == (status, comment.revision):
            return

        shadowed = comment.shadowed and state is State.REMOVED
        if (state, shadowed) != (comment.state, comment.shadowed):
            await change_state(write, thread, comment, state, shadowed)
        findings = (review.score, review.signals) if review else (0.0, ())
        outcome = ReviewOutcome(status, *findings, decided_revision=comment.revision)
        review_id = await reviews.save(write.db, thread.site_id, comment.id, outcome)
        await reports.settle(write.db, comment.id)
        if (comment.state, state) == (State.REMOVED, State.PUBLISHED):
            action = AuditAction.RESTORE
        await write.audit(caller, AuditEntry.on(comment, action, reason))
        write.tell_moderators(thread.site_id, EventKind.REVIEW_CHANGED, review_id)


async def pin_comment(services: Services, caller: Caller, id: CommentId, pinned: bool) -> None:
    require_moderator(caller.viewer)
    async with writing_as(services, caller, id.thread_id) as write:
        thread, comment = await write.lock_comment(caller, id)
        if thread.is_question and comment.depth == 0:
            raise Conflict("Only the accepted answer comes first. Choose it with `acceptAnswer`.")
        if pinned == comment.pinned:
            return
        if not is_public(comment.state, comment.shadowed):
            raise Conflict("Only a public comment can be pinned.")
        await comments.set_flags(write.db, comment.id, pinned=pinned, locked=comment.locked)
        await write.audit(
            caller, AuditEntry.on(comment, AuditAction.PIN if pinned else AuditAction.UNPIN)
        )
        await write.emit(EventKind.COMMENT_CHANGED, {thread: [comment.number]})


async def lock_branch(
    services: Services, caller: Caller, id: CommentId, locked: bool, reason: str | None
) -> None:
    require_moderator(caller.viewer)
    reason = check_note("reason", reason)
    async with writing_as(services, caller, id.thread_id) as write:
        thread, comment = await write.lock_comment(caller, id)
        if comment.is_question:
            raise Conflict("A question's branch is its thread. Lock that with `updateThread`.")
        if locked == comment.locked:
            return
        if locked and len(thread.locked_paths) >= limits.LOCKED_BRANCHES:
            raise Conflict(f"A thread has at most {limits.LOCKED_BRANCHES} locked branches.")
        await comments.set_flags(write.db, comment.id, pinned=comment.pinned, locked=locked)
        await threads.refresh_locked_paths(write.db, thread.id)
        action = AuditAction.LOCK if locked else AuditAction.UNLOCK
        await write.audit(caller, AuditEntry.on(comment, action, reason))
        if comment.was_public:
            await write.emit(EventKind.COMMENT_CHANGED, {thread: [comment.number]})
