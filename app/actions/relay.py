"""Passes committed events on: to the site's feed, its webhooks, inboxes and personal feeds.

They are numbered here, after their commit. Numbered in their own transactions, they would commit
out of order, and a reader who had passed a number would never see the ones before it.
"""

from app.actions.notifications.notify import notify_of, ring
from app.actions.questions.fan_out import spread_activity
from app.actions.write import writing
from app.domain.events import FEED_KEY, Entry, Kind
from app.domain.ids import CommentId
from app.services import Services
from app.store import outbox
from app.store.integrations import webhooks
from app.store.notifications import notifications
from app.store.outbox import Happening

_BATCH = 500


async def relay_events(services: Services) -> None:
    while await outbox.has_events(services.db):
        async with writing(services) as write:
            if not (happenings := await outbox.take(write.db, _BATCH)):
                return
            for site_id, thread_id, kind, numbers, _ in happenings:
                write.log(site_id, FEED_KEY, Entry(kind, numbers, about=thread_id))
            await webhooks.order_deliveries(write.db, happenings)
            await notify_of(write, _comments_in(happenings, Kind.COMMENT_ADDED))
            await spread_activity(services, write, happenings)
            changed = _comments_in(happenings, Kind.COMMENT_ADDED, Kind.COMMENT_CHANGED)
            ring(write, await notifications.unread_of(write.db, changed))
        await services.counters.refresh(
            {each.thread_id for each in happenings if each.kind is not Kind.COUNTS_CHANGED}
        )
        if len(happenings) < _BATCH:
            return


def _comments_in(happenings: list[Happening], *kinds: Kind) -> list[CommentId]:
    return [CommentId(each.thread_id, *each.numbers) for each in happenings if each.kind in kinds]
