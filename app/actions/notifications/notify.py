"""Notifications of replies, answers and mentions."""

from collections.abc import Collection
from datetime import timedelta
from itertools import chain

from app.actions.write import Write, writing
from app.domain.accounts.caller import Caller
from app.domain.comments.records import Comment, Thread
from app.domain.events import EventKind, SiteLog, SiteLogEntry
from app.domain.ids import CommentId
from app.domain.notifications.mentions import mentions_in
from app.domain.permissions import require_viewer
from app.services import Services
from app.store.comments import comments, threads
from app.store.notifications import mail, notifications

_BATCH_SIZE = 500
# How long a notification waits for checks that are slow or down.
_CHECK_TIMEOUT = timedelta(minutes=1)


async def notify_of(write: Write, ids: list[CommentId]) -> None:
    """Adds the notifications for new comments.

    They are withheld until `release_notifications`, since a check may yet hide the comments.
    """
    if not ids:
        return
    thread_of = {
        id: thread for thread, id in (await threads.resolve_merges(write.db, ids)).values()
    }
    found = await comments.by_id(write.db, thread_of)
    for comment in filter(None, map(found.get, sorted(thread_of))):
        mentioned = await _mentioned_user_ids(write, thread_of[comment.id], comment)
        if mentioned or comment.parent or thread_of[comment.id].is_question:
            await notifications.add(write.db, comment, mentioned)


async def _mentioned_user_ids(write: Write, thread: Thread, comment: Comment) -> set[int]:
    if not (mentions := mentions_in(comment.body_html or "")):
        return set()
    users = await notifications.resolve_mentions(write.db, thread, set(chain(*mentions)))
    return {id for names in mentions for id in next((users[n] for n in names if n in users), ())}


def announce_inbox_changes(write: Write, inboxes: Collection[tuple[int, int]]) -> None:
    """Tells the live readers of these inboxes, given as (site id, user id)."""
    for site_id, user_id in inboxes:
        write.log(site_id, SiteLog.INBOXES, SiteLogEntry(EventKind.INBOX_CHANGED, about=user_id))


async def release_notifications(services: Services) -> None:
    """Moves withheld notifications into inboxes, once their checks have finished or timed out."""
    by_mail = bool(services.settings.smtp_url)
    while await notifications.has_withheld(services.db):
        async with writing(services) as write:
            inboxes = await notifications.release(write.db, _BATCH_SIZE, _CHECK_TIMEOUT, by_mail)
            announce_inbox_changes(write, inboxes)
        if not inboxes:
            return


async def mark_read(services: Services, caller: Caller, positions: Collection[int] | None) -> None:
    user_id = require_viewer(caller.viewer).user.id
    async with writing(services) as write:
        if await notifications.mark_read(write.db, user_id, positions):
            announce_inbox_changes(write, [(caller.site.id, user_id)])


async def choose_email(services: Services, caller: Caller, wants_email: bool) -> None:
    await mail.set_wanted(services.db, require_viewer(caller.viewer).user.id, wants_email)
