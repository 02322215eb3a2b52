from collections.abc import Collection

from app.domain.identity import SIGNED_IN, Claims, User
from app.store.database import Session
from app.store.queries import query


async def sign_in(db: Session, site_id: int, claims: Claims) -> User:
    """The user that a token names. Writes only if they are new or their profile has changed."""
    parameters = {"site_id": site_id, "provider": SIGNED_IN, **claims._asdict()}
    rows = await db.fetch(query("user_by_subject"), **parameters)
    if not rows or rows[0]["is_outdated"]:
        rows = await db.fetch(query("save_user"), **parameters)
    return User(*rows[0][:3])


async def add_imported(
    db: Session, site_id: int, provider: str, names: Collection[str]
) -> dict[str, int]:
    """The ids of imported authors by name, whether or not they were known before."""
    await db.fetch(query("add_imported_users"), site_id=site_id, provider=provider, names=names)
    rows = await db.fetch(
        query("user_ids_by_subject"), site_id=site_id, provider=provider, subjects=names
    )
    return {row["subject"]: row["id"] for row in rows}


async def by_id(db: Session, site_id: int, ids: list[int]) -> dict[int, User]:
    rows = await db.fetch(query("users_by_id"), site_id=site_id, ids=ids)
    return {row["id"]: User(*row) for row in rows}
