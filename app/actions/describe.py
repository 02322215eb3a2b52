"""Changing a thread's own fields."""

from typing import TypedDict

from app.actions.services import Caller, Services
from app.actions.write import writing_as
from app.domain import limits
from app.domain.errors import Forbidden
from app.domain.events import Kind
from app.domain.keys import normal_key
from app.domain.permissions import can_update_threads, signed_in
from app.domain.text import check_text, check_url
from app.store import threads


class Description(TypedDict, total=False):
    """A missing field stays as it is, and None clears it."""

    title: str | None
    url: str | None


async def update_thread(services: Services, caller: Caller, key: str, new: Description) -> None:
    if not can_update_threads(signed_in(caller.viewer)):
        raise Forbidden("Only a moderator can update a thread.")
    key = normal_key(key)
    if (title := new.get("title")) is not None:
        check_text("title", title, limits.TITLE_CHARACTERS)
    if (url := new.get("url")) is not None:
        check_url("url", url)

    async with writing_as(services, caller, key) as write:
        thread = await threads.lock_or_create(write.db, caller.site.id, key)
        title, url = new.get("title", thread.title), new.get("url", thread.url)
        if (title, url) != (thread.title, thread.url):
            await threads.describe(write.db, thread.id, title, url)
            await write.emit(Kind.THREAD_CHANGED, {thread: []})
