"""Makes a database that was loaded from a backup fit to serve."""

from app.database.migrations import migrate_database
from app.database.pool import open_database
from app.database.statements import query


async def prepare_restored(url: str) -> None:
    """Migrates the database, gives it a new epoch, and rebuilds the planner's statistics."""
    await migrate_database(url)
    async with open_database(url, connections=1, statement_seconds=None) as db:
        await db.fetch(query("change_event_epoch"))
        await db.fetch(query("analyze_restored"))
