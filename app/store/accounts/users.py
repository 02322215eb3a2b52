"""Finds, creates and updates users."""

from asyncpg import Record

from app.database.pool import Database, Session
from app.database.statements import query, sql, variant
from app.domain.accounts.identity import GUEST_PROVIDER, Claims, Role, User
from app.domain.accounts.standing import NO_BAN, Ban
from app.store.accounts.standings import to_ban

_BY_SUBJECT = variant(
    "users_by_subject",
    hashed=sql("hashed_subject", provider="wanted.provider", subject="wanted.subject"),
)


async def sign_in(db: Database, site_id: int, claims: Claims) -> tuple[User, Ban]:
    """The user that a token names. Writes only if they are new or their profile has changed."""
    # The lookup is batched, so that sockets which all reconnect at once do not exhaust the pool.
    row = await db.batched(_by_subject, (site_id, claims.provider, claims.subject))
    ban = to_ban(row) if row else NO_BAN
    is_guest = claims.provider == GUEST_PROVIDER
    if row and row["is_erased"]:
        # A tab that was left open must not store the profile again. Their next post does.
        return User(row["id"], claims.name, claims.avatar_url, is_guest), ban
    profile = {
        "name": claims.name,
        "avatar_url": claims.avatar_url,
        "email": claims.email,
        "moderates": claims.role is not Role.MEMBER,
    }
    if not row or (row["profile_at"] <= claims.issued_at and profile.items() - row.items()):
        [row] = await db.fetch(query("save_user"), site_id=site_id, **claims._asdict() | profile)
    return User(row["id"], row["name"], row["avatar_url"], is_guest), ban


async def _by_subject(db: Session, wanted: list[tuple[int, str, str]]) -> list[Record | None]:
    site_ids, providers, subjects = zip(*wanted, strict=True)
    rows = await db.fetch(_BY_SUBJECT, site_ids=site_ids, providers=providers, subjects=subjects)
    by_ordinal = {row["ordinal"]: row for row in rows}
    return [by_ordinal.get(index + 1) for index in range(len(wanted))]


async def by_id(db: Session, site_id: int, ids: list[int]) -> dict[int, User]:
    rows = await db.fetch(query("users_by_id"), site_id=site_id, ids=ids)
    return {row["id"]: User(*row) for row in rows}
