"""Relays outbox entries to the site's event feed, webhooks, inboxes and personal feeds.

Site events get their sequence numbers here, after their commit. Numbered in their own transactions,
they would commit out of order, and a reader who had passed a number would never see the ones before
it.
"""

from app.actions.notifications.notify import announce_inbox_changes, notify_of
from app.actions.questions.fan_out import fan_out
from app.actions.write import writing
from app.domain.events import EventKind, SiteLog, SiteLogEntry
from app.domain.ids import CommentId
from app.services import Services
from app.store import outbox
from app.store.integrations import webhooks
from app.store.notifications import notifications
from app.store.outbox import OutboxEntry

_BATCH_SIZE = 500


async def relay_events(services: Services) -> None:
    while await outbox.has_events(services.db):
        async with writing(services) as write:
            if not (entries := await outbox.take(write.db, _BATCH_SIZE)):
                return
            for site_id, thread_id, kind, numbers, _ in entries:
                write.log(site_id, SiteLog.EVENTS, SiteLogEntry(kind, numbers, about=thread_id))
            await webhooks.enqueue_deliveries(write.db, entries)
            await notify_of(write, _comments_in(entries, EventKind.COMMENT_ADDED))
            await fan_out(services, write, entries)
            changed = _comments_in(entries, EventKind.COMMENT_ADDED, EventKind.COMMENT_CHANGED)
            announce_inbox_changes(
                write, await notifications.inboxes_with_unread(write.db, changed)
            )
        await services.counters.refresh(
            {entry.thread_id for entry in entries if entry.kind is not EventKind.COUNTS_CHANGED}
        )
        if len(entries) < _BATCH_SIZE:
            return


def _comments_in(entries: list[OutboxEntry], *kinds: EventKind) -> list[CommentId]:
    return [CommentId(entry.thread_id, *entry.numbers) for entry in entries if entry.kind in kinds]
