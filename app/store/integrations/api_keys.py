"""API keys. Only a hash and the last few characters of each secret are stored."""

import hashlib

from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.integrations.records import ApiKey, Scope
from app.domain.pagination import PageRequest
from app.store import pagination

_HINT_CHARACTERS = 4


async def add(
    db: Transaction, site_id: int, secret: str, name: str, scopes: set[Scope], budget: int
) -> int:
    stored = {"hash": _hash(secret), "hint": secret[-_HINT_CHARACTERS:], "scopes": scopes}
    [row] = await db.fetch(
        query("add_api_key"), site_id=site_id, name=name, budget=budget, **stored
    )
    return int(row["id"])


async def by_secret(db: Session, site_id: int, secret: str) -> ApiKey | None:
    rows = await db.fetch(query("api_key_by_hash"), site_id=site_id, hash=_hash(secret))
    return _key(rows[0]) if rows else None


async def by_id(db: Session, site_id: int, id: int) -> ApiKey | None:
    rows = await db.fetch(query("api_key_by_id"), site_id=site_id, id=id)
    return _key(rows[0]) if rows else None


async def of_site(
    db: Session, site_id: int, page_request: PageRequest
) -> pagination.KeyedItems[ApiKey]:
    return await pagination.read(db, query("api_keys_of_site"), page_request, _key, site_id=site_id)


async def revoke(db: Transaction, id: int) -> bool:
    """Returns False if the key was revoked already."""
    return bool(await db.fetch(query("revoke_api_key"), id=id))


def _hash(secret: str) -> bytes:
    """A key is long and random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _key(row: Record) -> ApiKey:
    key = ApiKey(*row[-len(ApiKey._fields) :])
    return key._replace(scopes=frozenset(map(Scope, key.scopes)))
