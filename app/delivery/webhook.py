"""Messages to the Standard Webhooks specification: https://www.standardwebhooks.com/"""

import hmac
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable

import orjson

from app.domain.comments.records import Comment, Thread
from app.domain.comments.visibility import can_read, placeholder_state
from app.domain.ids import comment_id, thread_id, user_id
from app.domain.integrations.records import Delivery, SiteEventKind
from app.domain.questions.records import is_accepted

_SECRET_PREFIX = "whsec_"
_TYPES = {
    SiteEventKind.COMMENT_ADDED: "comment.added",
    SiteEventKind.COMMENT_CHANGED: "comment.changed",
    SiteEventKind.COUNTS_CHANGED: "counts.changed",
    SiteEventKind.THREAD_CHANGED: "thread.changed",
    SiteEventKind.RESYNC: "thread.resync",
}


def new_secret() -> str:
    return _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


def message_id(delivery: Delivery) -> str:
    return f"msg_{delivery.message_id.hex}"


def signed_headers(secret: str, delivery: Delivery, body: bytes) -> dict[str, str]:
    id, timestamp = message_id(delivery), str(int(time.time()))
    key = b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = b64encode(hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")).decode()
    return {
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature}",
    }


def payload(delivery: Delivery, slug: str, thread: Thread, comments: Iterable[Comment]) -> bytes:
    """What the public sees now, so that a retry cannot carry text that was hidden since."""
    described = {
        "id": thread_id(thread.site_id, thread.first_key),
        "key": thread.key,
        "title": thread.title,
        "url": thread.url,
        "locked": thread.locked,
        "commentCount": thread.comment_count,
    }
    data = {
        "site": slug,
        "thread": described,
        "comments": [_comment(thread, comment) for comment in comments],
    }
    return orjson.dumps(
        {"type": _TYPES[delivery.kind], "timestamp": delivery.created_at, "data": data}
    )


def _comment(thread: Thread, comment: Comment) -> dict[str, object]:
    shown = comment if can_read(None, comment) else None
    author = shown.author if shown else None
    return {
        "id": comment_id(*comment.id),
        "parentId": None
        if comment.parent is None
        else comment_id(comment.thread_id, comment.parent),
        "state": (comment.state if shown else placeholder_state(comment)).name,
        "isQuestion": comment.is_question,
        "accepted": is_accepted(thread, comment),
        "version": comment.version,
        "author": author and {"id": user_id(author.id), "name": author.name},
        "body": shown and shown.body,
        "bodyHtml": shown and shown.body_html,
        "createdAt": comment.created_at,
        "editedAt": shown and shown.edited_at,
        "upvotes": comment.upvotes,
        "downvotes": comment.downvotes,
    }
