"""The slow jobs. Each covers the span of time since its last finished turn."""

from datetime import timedelta

from app.actions import counts
from app.actions.moderation.brigades import flag_brigades
from app.actions.services import Services
from app.domain.ids import CommentId
from app.store import events, retries, webhooks
from app.store.housekeeping import Span

# An event is dropped only when it is older than this and this far behind its thread's head.
_EVENT_LIFETIME = timedelta(hours=24)
_EVENTS_KEPT = 1_000
# An event bears the time at which its transaction began, and may commit a little later.
_OVERLAP = timedelta(seconds=5)


async def recount_active(services: Services, span: Span) -> None:
    for ids in await _voted_on(services, span):
        await counts.recount(services, ids)


async def watch_for_brigades(services: Services, span: Span) -> None:
    for ids in await _voted_on(services, span):
        await flag_brigades(services, ids)


async def _voted_on(services: Services, span: Span) -> list[list[CommentId]]:
    active = await events.recently_counted(services.db, span.since - _OVERLAP, span.until)
    return [active[start : start + counts.BATCH] for start in range(0, len(active), counts.BATCH)]


async def trim(services: Services, span: Span) -> None:
    await events.trim(
        services.db, span.since - _EVENT_LIFETIME, span.until - _EVENT_LIFETIME, _EVENTS_KEPT
    )
    await retries.trim(services.db)
    await webhooks.trim(services.db)
