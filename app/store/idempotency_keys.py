"""Idempotency keys, which let a client repeat a request without repeating its effect."""

from datetime import timedelta
from typing import NamedTuple

from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.ids import CommentId

_LIFETIME = timedelta(hours=24)


class IdempotentRequest(NamedTuple):
    user_id: int
    key: str
    request_hash: bytes


class EarlierRequest(NamedTuple):
    request_hash: bytes
    result: CommentId


async def earlier(db: Session, request: IdempotentRequest) -> EarlierRequest | None:
    """The request that already used this user's key, unless the key has expired."""
    for request_hash, *result in await db.fetch(query("earlier_request"), **request._asdict()):
        return EarlierRequest(request_hash, CommentId(*result))
    return None


async def claim(db: Transaction, request: IdempotentRequest, result: CommentId) -> bool:
    """Records the request's result under its key. Returns False if the key is taken."""
    rows = await db.fetch(
        query("claim_idempotency_key"), **request._asdict(), **result._asdict(), lifetime=_LIFETIME
    )
    return bool(rows)
