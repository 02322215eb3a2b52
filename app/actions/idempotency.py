"""Idempotency keys, for the writes that would otherwise make something twice."""

import hashlib

from app.database.pool import Session
from app.domain import limits
from app.domain.accounts.identity import Viewer
from app.domain.errors import Conflict
from app.domain.ids import CommentId
from app.domain.text import check_text
from app.store import idempotency_keys
from app.store.idempotency_keys import IdempotentRequest


def idempotent_request(viewer: Viewer, key: str | None, *parts: str) -> IdempotentRequest | None:
    """Pairs the key with a hash of the request's parts. Returns None if there is no key."""
    if key is None:
        return None
    check_text("idempotencyKey", key, limits.IDEMPOTENCY_KEY_CHARACTERS)
    return IdempotentRequest(
        viewer.user.id, key, hashlib.sha256("\0".join(parts).encode()).digest()
    )


async def earlier_result(db: Session, request: IdempotentRequest) -> CommentId | None:
    """The comment that this key has already created, if any. A different request is refused."""
    earlier = await idempotency_keys.earlier(db, request)
    if earlier and earlier.request_hash != request.request_hash:
        raise Conflict("This idempotency key was used for a different comment.")
    return earlier.result if earlier else None
