"""Changing a thread's own fields."""

from collections.abc import Iterator
from typing import TypedDict

from app.actions.write import writing_as
from app.domain import limits
from app.domain.accounts.caller import Caller
from app.domain.comments.records import Thread
from app.domain.comments.thread_keys import normal_key
from app.domain.errors import Conflict
from app.domain.events import EventKind
from app.domain.integrations.records import Scope
from app.domain.moderation.records import AuditAction, AuditEntry
from app.domain.permissions import require_moderator, require_partner
from app.domain.text import check_note, check_text, check_url
from app.services import Services
from app.store.comments import threads


class ThreadChanges(TypedDict, total=False):
    """A missing field stays as it is, and None clears it."""

    title: str | None
    url: str | None
    locked: bool
    slow_mode_seconds: int


async def update_thread(
    services: Services, caller: Caller, key: str, changes: ThreadChanges, reason: str | None
) -> None:
    require_partner(caller.viewer, Scope.THREADS)
    if changes.keys() - {"title", "url"}:
        require_moderator(caller.viewer)
    key, reason = normal_key(key), check_note("reason", reason)
    if (title := changes.get("title")) is not None:
        check_text("title", title, limits.TITLE_CHARACTERS)
    if (url := changes.get("url")) is not None:
        check_url("url", url)
    seconds = changes.get("slow_mode_seconds", 0)
    limits.in_range("slowModeSeconds", seconds, 0, limits.SLOW_MODE_SECONDS)

    async with writing_as(services, caller, key) as write:
        old = await threads.lock_or_create(write.db, caller.site.id, key)
        if old.is_question and changes.get("title", old.title) != old.title:
            raise Conflict(
                "This is a question. Its asker can change its title with `editQuestion`."
            )
        if (new := old._replace(**changes)) != old:
            await threads.save_fields(write.db, new)
            for action, detail in _differences(old, new):
                await write.audit(caller, AuditEntry(action, None, old.id, None, reason, detail))
            await write.emit(EventKind.THREAD_CHANGED, {old: []})


def _differences(old: Thread, new: Thread) -> Iterator[tuple[AuditAction, str | None]]:
    if (new.title, new.url) != (old.title, old.url):
        yield AuditAction.DESCRIBE_THREAD, None
    if new.locked != old.locked:
        yield AuditAction.LOCK if new.locked else AuditAction.UNLOCK, None
    if new.slow_mode_seconds != old.slow_mode_seconds:
        yield AuditAction.SET_SLOW_MODE, f"{new.slow_mode_seconds} s"
