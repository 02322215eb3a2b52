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


def idempotent_request(viewer: Viewer, key: str | None, *request: str) -> IdempotentRequest | None:
    if key is None:
        return None
    check_text("idempotencyKey", key, limits.IDEMPOTENCY_KEY_CHARACTERS)
    return IdempotentRequest(
        viewer.user.id, key, hashlib.sha256("\0".join(request).encode()).digest()
    )


async def earlier_result(db: Session, attempt: IdempotentRequest) -> CommentId | None:
    earlier = await idempotency_keys.earlier(db, attempt)
    if earlier and earlier.request_hash != attempt.request_hash:
        raise Conflict("This idempotency key was used for a different comment.")
    return earlier.result if earlier else None
