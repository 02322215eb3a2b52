from collections.abc import Collection, Sequence

from app.domain.keys import key_digest
from app.domain.records import Thread
from app.store.database import Session, Transaction
from app.store.queries import query

_COLUMNS = ", ".join(
    "(SELECT epoch FROM event_epoch)" if field == "epoch" else field for field in Thread._fields
)


async def by_key(db: Session, keys: Sequence[tuple[int, str]]) -> list[Thread]:
    """A thread for each (site id, normal key). An unknown key gives an empty, unstored one."""
    digests = [key_digest(site_id, key) for site_id, key in keys]
    rows = await db.fetch(query("threads_by_digest", thread=_COLUMNS), digests=digests)
    return [
        Thread(*row) if row["id"] else Thread(site_id, key, key, digest, row["epoch"])
        for (site_id, key), digest, row in zip(keys, digests, rows, strict=True)
    ]


async def by_id(db: Session, ids: Collection[int]) -> dict[int, Thread]:
    rows = await db.fetch(query("threads_by_id", thread=_COLUMNS), ids=ids)
    return {row["id"]: Thread(*row) for row in rows}


async def lock(db: Transaction, ids: Collection[int]) -> dict[int, Thread]:
    rows = await db.fetch(query("lock_threads", thread=_COLUMNS), ids=ids)
    return {row["id"]: Thread(*row) for row in rows}


async def lock_or_create(db: Transaction, site_id: int, key: str) -> Thread:
    digest = key_digest(site_id, key)
    locking = query("lock_thread_by_digest", thread=_COLUMNS)
    rows = await db.fetch(locking, digest=digest)
    if not rows:
        await db.fetch(query("create_thread"), site_id=site_id, key=key, digest=digest)
        rows = await db.fetch(locking, digest=digest)
    return Thread(*rows[0])


async def give_up_on_slow_locks(db: Transaction) -> None:
    await db.fetch(query("give_up_on_slow_locks"))


async def locked_by_others(db: Session, ids: set[int]) -> set[int]:
    return ids - {row["id"] for row in await db.fetch(query("free_threads"), ids=ids)}


async def adjust_counts(
    db: Transaction, thread_id: int, *, added: int, public_change: int, top_level_change: int
) -> None:
    await db.fetch(
        query("adjust_thread_counts"),
        id=thread_id,
        added=added,
        public_change=public_change,
        top_level_change=top_level_change,
    )


async def describe(db: Transaction, thread_id: int, title: str | None, url: str | None) -> None:
    await db.fetch(query("describe_thread"), id=thread_id, title=title, url=url)
