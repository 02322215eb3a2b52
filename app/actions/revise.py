"""What an author can do to a comment afterwards: edit it and delete it."""

import asyncio
from datetime import UTC, datetime

from app.access.rate_limits import Activity
from app.actions.services import Caller, Services
from app.actions.write import writing_as
from app.domain.errors import Forbidden
from app.domain.events import Kind
from app.domain.ids import CommentId
from app.domain.listing import relist
from app.domain.markdown import render_markdown
from app.domain.paths import numbers_in
from app.domain.permissions import can_delete, editable_until, signed_in
from app.domain.records import State
from app.domain.text import check_body
from app.domain.visibility import is_author, is_public
from app.store import comments, threads


async def edit_comment(services: Services, caller: Caller, id: CommentId, body: str) -> None:
    viewer = signed_in(caller.viewer)
    check_body(body)
    await services.rate_limits.spend(viewer, Activity.EDIT)
    body_html = await asyncio.to_thread(render_markdown, body)

    async with writing_as(services, caller, id.thread_id) as write:
        thread, comment = await write.lock_comment(caller, id)
        if not is_author(viewer, comment):
            raise Forbidden("Only its author can edit a comment.")
        if not editable_until(viewer, comment, services.settings.edit_window):
            raise Forbidden("This comment can no longer be edited.")
        if body == comment.body:
            return
        await comments.revise(write.db, id, body, body_html, datetime.now(UTC))
        if is_public(comment.state, comment.shadowed):
            await write.emit(Kind.COMMENT_CHANGED, {thread: [id.number]})


async def delete_comment(services: Services, caller: Caller, id: CommentId) -> None:
    viewer = signed_in(caller.viewer)
    async with writing_as(services, caller, id.thread_id) as write:
        thread, comment = await write.lock_comment(caller, id)
        if comment.state is State.DELETED:
            return  # A retry succeeds, though there is no author left to check.
        if not can_delete(viewer, comment):
            raise Forbidden("Only its author can delete a comment.")
        await comments.erase(write.db, id)
        relisting = relist(await comments.branches(write.db, thread.id, numbers_in(comment.path)))
        await comments.save_listing(write.db, thread.id, relisting.changed.values())
        await threads.adjust_counts(
            write.db,
            thread.id,
            added=0,
            public_change=-is_public(comment.state, comment.shadowed),
            top_level_change=relisting.top_level_change,
        )
        if comment.was_public:
            await write.emit(Kind.COMMENT_CHANGED, {thread: [id.number]})
