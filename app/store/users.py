from collections.abc import Collection

from app.domain.identity import GUEST, Claims, Role, User
from app.domain.standing import NO_BAN, Ban
from app.store.database import Session
from app.store.queries import query
from app.store.standings import ban_in


def hashed_subject(provider: str, subject: str) -> str:
    """What stands for an erased user's subject, as SQL."""
    return f"encode(sha256(convert_to({provider} || ' ' || {subject}, 'UTF8')), 'hex')"


async def sign_in(db: Session, site_id: int, claims: Claims) -> tuple[User, Ban]:
    """The user that a token names. Writes only if they are new or their profile has changed."""
    parameters = {
        "site_id": site_id,
        "moderates": claims.role is not Role.MEMBER,
        **claims._asdict(),
    }
    finding = query("user_by_subject", hashed=hashed_subject(":provider", ":subject"))
    rows = await db.fetch(finding, **parameters)
    ban = ban_in(rows[0]) if rows else NO_BAN
    is_guest = claims.provider == GUEST
    if rows and rows[0]["is_erased"]:
        # A tab that was left open must not store the profile again. Their next post does.
        return User(rows[0]["id"], claims.name, claims.avatar_url, is_guest), ban
    if not rows or rows[0]["is_outdated"]:
        rows = await db.fetch(query("save_user"), **parameters)
    return User(*rows[0][:3])._replace(is_guest=is_guest), ban


async def add_imported(
    db: Session, site_id: int, provider: str, names: Collection[str]
) -> dict[str, int]:
    """The ids of imported authors by name, new or known. Those who were erased have none."""
    adding = query("add_imported_users", hashed=hashed_subject(":provider", "author"))
    await db.fetch(adding, site_id=site_id, provider=provider, names=names)
    rows = await db.fetch(
        query("user_ids_by_subject"), site_id=site_id, provider=provider, subjects=names
    )
    return {row["subject"]: row["id"] for row in rows}


async def by_id(db: Session, site_id: int, ids: list[int]) -> dict[int, User]:
    rows = await db.fetch(query("users_by_id"), site_id=site_id, ids=ids)
    return {row["id"]: User(*row) for row in rows}
