"""Reads a site's content as the records of an archive."""

from collections.abc import AsyncIterator

from asyncpg import Record

from app.database.pool import Transaction
from app.database.statements import query

Row = Record


def records(db: Transaction, site_id: int, type: str) -> AsyncIterator[list[Row]]:
    return db.batches(query(f"export_{type}"), site_id=site_id)
