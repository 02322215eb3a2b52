"""Queues a comment's checks, and applies verdicts by flagging, holding or removing it."""

from app.actions.comments.transitions import change_state
from app.actions.write import Write, writing
from app.domain.accounts.caller import Caller
from app.domain.comments.records import Comment, State, Thread
from app.domain.events import EventKind
from app.domain.ids import CommentId
from app.domain.moderation.records import (
    WAITING,
    AuditAction,
    AuditEntry,
    CheckKind,
    Review,
    ReviewStatus,
)
from app.domain.moderation.verdicts import Route, Verdict
from app.screening.precheck import ScreenedText
from app.services import Services
from app.store.moderation import audit, checks, reviews
from app.store.moderation.checks import Check
from app.store.moderation.reviews import ReviewOutcome

_STATUSES = {
    State.PUBLISHED: ReviewStatus.FLAGGED,
    State.PENDING: ReviewStatus.HELD,
    State.REMOVED: ReviewStatus.REMOVED,
}


async def enqueue_checks(
    services: Services,
    write: Write,
    caller: Caller,
    id: CommentId,
    revision: int,
    text: ScreenedText,
) -> None:
    """Queues the background checks in the write's transaction, so that no comment escapes them."""
    policy = caller.site.policy
    wanted = {
        CheckKind.CLASSIFIER: services.settings.classifier and policy.uses_classifier,
        CheckKind.LINKS: text.has_hosts,
        CheckKind.SITE_SCORER: policy.scorer_url,
    }
    kinds = [kind for kind, is_wanted in wanted.items() if is_wanted]
    await checks.enqueue(write.db, caller.site.id, id, revision, kinds)


async def conclude_check(services: Services, check: Check, verdict: Verdict) -> None:
    """Applies a check's verdict, unless the comment was edited since, and finishes the check."""
    if verdict.route is not Route.PUBLISH:
        async with writing(services) as write:
            thread, comment = await write.lock_any_comment(check.comment)
            if thread and comment and comment.revision == check.revision:
                await apply_verdict(write, thread, comment, verdict)
    await checks.finish(services.db, check)


async def apply_verdict(write: Write, thread: Thread, comment: Comment, verdict: Verdict) -> None:
    """Applies a verdict that comes after the write, from a background check or from reports."""
    review = await reviews.of(write.db, comment.id)
    is_exempt = comment.shadowed or comment.state in (State.DELETED, State.REMOVED)
    if is_exempt or (review and review.approves(comment)):
        return
    if (state := verdict.state_from(comment.state)) is not comment.state:
        await change_state(write, thread, comment, state, shadowed=False)
    await save_review(write, thread, comment, verdict, review)


async def save_review(
    write: Write, thread: Thread, before: Comment, verdict: Verdict, earlier: Review | None
) -> None:
    """Saves the review that a verdict calls for. A review that is waiting keeps its signals.

    `before` is the comment as it was before the verdict changed its state.
    """
    score, signals = verdict.score, {signal.kind: signal for signal in verdict.signals}
    if earlier and earlier.status in WAITING:
        score = max(score, earlier.score)
        signals = {signal.kind: signal for signal in earlier.signals} | signals
    elif verdict.route is Route.PUBLISH:
        return
    state = verdict.state_from(before.state)
    outcome = ReviewOutcome(_STATUSES[state], score, tuple(signals.values()))
    review_id = await reviews.save(write.db, thread.site_id, before.id, outcome)
    write.tell_moderators(thread.site_id, EventKind.REVIEW_CHANGED, review_id)
    if state is not before.state:
        action = AuditAction.REMOVE if state is State.REMOVED else AuditAction.HOLD
        causes = ", ".join(signal.kind.name for signal in verdict.signals)
        await audit.add(
            write.db, thread.site_id, None, AuditEntry.on(before, action, detail=causes)
        )
