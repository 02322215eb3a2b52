from app.database import queue_claims
from app.database.pool import Session, Transaction
from app.database.statements import query
from app.domain.accounts.identity import Claims
from app.store.accounts.users import hashed_subject


async def begin(db: Transaction, user_id: int) -> None:
    """The user's standing must be locked."""
    erasing = query("begin_erasure", hashed_subject=hashed_subject("provider", "subject"))
    await db.fetch(erasing, user_id=user_id)
    await db.fetch(query("mark_erasure"), user_id=user_id)


async def unfinished(db: Session) -> list[int]:
    return [row["user_id"] for row in await db.fetch(query("users_being_erased"))]


async def withdraw_some_votes(db: Session, user_id: int, most: int) -> bool:
    """Returns whether there were any. A flush must follow before their rows can go."""
    given = {"user_id": user_id}
    rows = await queue_claims.claim(db, "withdraw_votes_of_user", "votes_to_withdraw", most, given)
    return any(row[0] for row in rows)


async def finish(db: Transaction, user_id: int) -> None:
    await db.fetch(query("finish_erasure"), user_id=user_id)


async def restore_profile(db: Transaction, user_id: int, claims: Claims) -> None:
    await db.fetch(query("restore_profile"), user_id=user_id, **claims._asdict())
    await db.fetch(query("unmark_erasure"), user_id=user_id)
