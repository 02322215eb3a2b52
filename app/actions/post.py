"""Posting a comment, safely under retries."""

import asyncio
import hashlib
from datetime import UTC, datetime
from typing import NamedTuple

from app.access.rate_limits import Activity
from app.actions.growth import Growth
from app.actions.services import Caller, Services
from app.actions.write import Write, find_comment, writing_as
from app.domain import limits
from app.domain.errors import BadInput, Conflict
from app.domain.events import Kind
from app.domain.ids import CommentId, comment_id
from app.domain.keys import normal_key
from app.domain.markdown import render_markdown
from app.domain.permissions import signed_in
from app.domain.records import State, Thread
from app.domain.text import check_body, check_text
from app.store import retries, threads
from app.store.comments import Draft
from app.store.database import Session


class Post(NamedTuple):
    thread_key: str
    parent: CommentId | None
    body: str
    idempotency_key: str | None


async def post_comment(services: Services, caller: Caller, post: Post) -> CommentId:
    viewer = signed_in(caller.viewer)
    key = normal_key(post.thread_key, "threadKey")
    body = check_body(post.body)
    attempt = _attempt(viewer.user.id, key, post)
    # Before the rate limit, because a retry is not another post.
    if attempt and (earlier := await _earlier_result(services.db, attempt)):
        return earlier
    await services.rate_limits.spend(viewer, Activity.POST)
    body_html = await asyncio.to_thread(render_markdown, body)

    async with writing_as(services, caller, key) as write:
        thread = await threads.lock_or_create(write.db, caller.site.id, key)
        parent_path = await _parent_path(write, caller, thread, post.parent)
        draft = Draft(
            State.PUBLISHED,
            viewer.user.id,
            body,
            body_html,
            # Taken under the lock, so that NEW follows the order of commits.
            created_at=datetime.now(UTC),
            idempotency_key=post.idempotency_key,
        )
        growth = Growth(thread)
        id = CommentId(thread.id, growth.add(parent_path, draft).number)
        while attempt and not await retries.claim(write.db, attempt, id):
            if earlier := await _earlier_result(write.db, attempt):
                return earlier
        await growth.save(write.db)
        await write.emit(Kind.COMMENT_ADDED, {thread: [id.number]})
    return id


def _attempt(user_id: int, thread_key: str, post: Post) -> retries.Attempt | None:
    if post.idempotency_key is None:
        return None
    check_text("idempotencyKey", post.idempotency_key, limits.IDEMPOTENCY_KEY_CHARACTERS)
    request = f"{thread_key}\0{comment_id(*post.parent) if post.parent else ''}\0{post.body}"
    return retries.Attempt(user_id, post.idempotency_key, hashlib.sha256(request.encode()).digest())


async def _earlier_result(db: Session, attempt: retries.Attempt) -> CommentId | None:
    earlier = await retries.earlier(db, attempt)
    if earlier and earlier.request_hash != attempt.request_hash:
        raise Conflict("This idempotency key was used for a different comment.")
    return earlier.result if earlier else None


async def _parent_path(write: Write, caller: Caller, thread: Thread, id: CommentId | None) -> str:
    if id is None:
        return ""
    if id.thread_id != thread.id:
        raise BadInput("parentId", "is not a comment of this thread")
    _, parent = await find_comment(write.db, caller, thread, id)
    return parent.path
