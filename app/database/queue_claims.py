"""Claims rows of queues, which on a distributed database lie in many shards."""

from itertools import groupby

from asyncpg import Record

from app.database.pool import Session
from app.database.statements import sql, variant

_ONE_THREAD = "AND thread_id = :thread_id"


class RowQueue:
    """A queue's statements: `select` lists the due rows, and `claim` locks and changes them.

    Create it at import, as it declares variants of both.
    """

    def __init__(self, *, select: str, claim: str) -> None:
        self._select = variant(select, scope="")
        self._claim_any = variant(claim, queue=sql(select, scope=""))
        self._claim_in_thread = variant(claim, queue=sql(select, scope=_ONE_THREAD))

    async def claim(self, db: Session, limit: int, **params: object) -> list[Record]:
        """Claims up to `limit` rows, and returns the rows of the claiming statement.

        Citus locks rows in one shard at a time. So there the queue is first read without locks,
        and then claimed in its order, for each run of rows of one thread.
        """
        if not await db.is_sharded():
            return await db.fetch(self._claim_any, limit=limit, **params)
        due = await db.fetch(self._select, limit=limit, **params)
        return [
            row
            for thread_id, run in groupby(row["thread_id"] for row in due)
            for row in await db.fetch(
                self._claim_in_thread, thread_id=thread_id, limit=len(list(run)), **params
            )
        ]
