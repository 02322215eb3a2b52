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


async def by_id(db: Session, site_id: int, ids: list[int]) -> dict[int, User]:
    rows = await db.fetch(query("users_by_id"), site_id=site_id, ids=ids)
    return {row["id"]: User(*row) for row in rows}
