"""Idempotency keys."""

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


async def earlier(db: Session, attempt: IdempotentRequest) -> EarlierRequest | None:
    for request_hash, *result in await db.fetch(query("earlier_request"), **attempt._asdict()):
        return EarlierRequest(request_hash, CommentId(*result))
    return None


async def claim(db: Transaction, attempt: IdempotentRequest, result: CommentId) -> bool:
    rows = await db.fetch(
        query("claim_idempotency_key"), **attempt._asdict(), **result._asdict(), lifetime=_LIFETIME
    )
    return bool(rows)
