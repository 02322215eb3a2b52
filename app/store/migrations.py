"""Brings a database up to this version. The first contact with it, so errors are explained here."""

import logging

import asyncpg
from pogo_core.error import BadMigrationError
from pogo_core.util import migrate, sql

from app.domain.errors import SetupError
from app.store.database import CONNECT_SECONDS
from app.store.queries import SQL_DIR, query

_MIGRATIONS = SQL_DIR / "migrations"
_OLDEST_POSTGRES = 15
_CONNECTION_ERRORS = (
    OSError,
    OverflowError,
    ValueError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
)

# pogo reports each migration as a warning.
_log = logging.getLogger(__name__)
_log.setLevel(logging.ERROR)


async def migrate_database(url: str) -> None:
    try:
        connection = await asyncpg.connect(url, timeout=CONNECT_SECONDS)
    except _CONNECTION_ERRORS as error:
        reason = str(error) or "no answer"
        raise SetupError(f"cannot connect to the database at {_address(url)}: {reason}") from None
    try:
        if connection.get_server_version().major < _OLDEST_POSTGRES:
            raise SetupError(f"the database must be PostgreSQL {_OLDEST_POSTGRES} or later")
        if connection.get_settings().server_encoding != "UTF8":
            raise SetupError("the database must have been created with ENCODING 'UTF8'")
        await connection.execute(query("lock_migrations").text)
        await migrate.apply(connection, _MIGRATIONS, schema_name="public", logger=_log)
        applied = await sql.get_applied_migrations(connection, schema_name="public")
    except (BadMigrationError, asyncpg.PostgresError) as error:
        raise SetupError(f"cannot migrate the database: {error.__cause__ or error}") from None
    finally:
        await connection.close()
    if unknown := applied - {file.stem for file in _MIGRATIONS.iterdir()}:
        raise SetupError(f"the database is from a later Threadline (it has {max(unknown)})")


def _address(url: str) -> str:
    """The URL without its password."""
    return url.partition("://")[2].rpartition("@")[2].partition("?")[0]
