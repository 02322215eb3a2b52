"""Claims rows of queues, which on a distributed database lie in many shards."""

from collections.abc import Mapping
from itertools import groupby

from asyncpg import Record

from app.database.pool import Session
from app.database.statements import query, statement

_ONE_THREAD = "AND thread_id = :thread_id"


async def claim(
    db: Session, name: str, queue: str, most: int, given: Mapping[str, object], **pieces: str
) -> list[Record]:
    """Runs the statement `name`, which locks the rows that the statement `queue` selects.

    Citus locks rows in one shard at a time. So there the queue is first read without locks, and
    then claimed in its order, for each run of rows of one thread.
    """
    whole = statement(queue, scope="", **pieces)
    if not await db.is_sharded():
        return await db.fetch(query(name, queue=whole, **pieces), most=most, **given)
    claiming = query(name, queue=statement(queue, scope=_ONE_THREAD, **pieces), **pieces)
    waiting = await db.fetch(query(queue, scope="", **pieces), most=most, **given)
    return [
        row
        for thread_id, run in groupby(row["thread_id"] for row in waiting)
        for row in await db.fetch(claiming, thread_id=thread_id, most=len(list(run)), **given)
    ]
