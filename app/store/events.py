"""Appends to, reads and trims the event logs of threads and sites."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from app.database.pool import Session, Transaction
from app.database.statements import query, sql, variant
from app.domain.comments.records import Thread
from app.domain.events import Event, EventKind, LogPosition, SiteLogEntry
from app.domain.ids import CommentId
from app.store.rows import array_literal
from app.store.trimming import delete_in_batches

# One statement takes each thread's next sequence and logs its event.
_TAKE_AND_APPEND = variant("append_events", sequences=sql("take_sequences"))
# On Citus the sequences are taken first, and given to this statement.
_APPEND = variant("append_events", sequences=sql("taken_sequences"))
_TAKEN_COLUMNS = ("thread_ids", "site_ids", "sequences", "numbers")


async def append(
    db: Transaction, kind: EventKind, changes: Mapping[Thread, Sequence[int]], writer_id: int | None
) -> list[Event]:
    """Logs one event in each thread, naming the comments that changed there."""
    columns: dict[str, object] = {
        "thread_ids": [thread.id for thread in changes],
        "numbers": [array_literal(numbers) for numbers in changes.values()],
    }
    statement = _TAKE_AND_APPEND
    if changes and await db.is_sharded():
        # Citus would pass the UPDATE's rows to the INSERTs by way of every worker.
        taken = await db.fetch(query("take_sequences"), **columns)
        columns = dict(zip(_TAKEN_COLUMNS, zip(*taken, strict=True), strict=True))
        statement = _APPEND
    rows = await db.fetch(statement, kind=kind, writer_id=writer_id, **columns)
    sequences = {row["thread_id"]: row["sequence"] for row in rows}
    return [
        Event(thread.id, thread.head.at(sequences[thread.id]), kind, tuple(numbers))
        for thread, numbers in changes.items()
    ]


async def append_to_log(
    db: Transaction, log: Thread, entries: Sequence[SiteLogEntry]
) -> list[Event]:
    """Appends events to a site log, which must be locked."""
    kinds, numbers, subject_ids = zip(*entries, strict=True)
    columns = {
        "kinds": kinds,
        "numbers": list(map(array_literal, numbers)),
        "subject_ids": subject_ids,
    }
    await db.fetch(query("append_to_log"), id=log.id, last_sequence=log.last_sequence, **columns)
    numbered = enumerate(entries, start=log.last_sequence + 1)
    return [Event(log.id, log.head.at(sequence), *entry) for sequence, entry in numbered]


async def between(db: Session, thread_id: int, after: LogPosition, through: int) -> list[Event]:
    rows = await db.fetch(
        query("events_between"), thread_id=thread_id, after=after.sequence, through=through
    )
    return [
        Event(thread_id, after.at(sequence), EventKind(kind), tuple(numbers), about)
        for sequence, kind, numbers, about in rows
    ]


async def recently_counted(db: Session, since: datetime, until: datetime) -> list[CommentId]:
    """The comments whose vote counts changed in a span of time."""
    rows = await db.fetch(query("recently_counted"), since=since, until=until)
    return [CommentId(*row) for row in rows]


async def recently_changed(db: Session, since: datetime, until: datetime) -> list[int]:
    """The ids of the threads where more than vote counts changed in a span of time."""
    return [row[0] for row in await db.fetch(query("recently_changed"), since=since, until=until)]


async def time_of_nth(db: Session, since: datetime, until: datetime, nth: int) -> datetime | None:
    rows = await db.fetch(query("time_of_nth_event"), since=since, until=until, nth=nth)
    return rows[0][0] if rows else None


async def trim(db: Session, since: datetime, until: datetime, keep: int) -> None:
    """Trims the logs that have events in a span of time, leaving each its last `keep` events."""
    for row in await db.fetch(query("trimmable_events"), since=since, until=until, keep=keep):
        await delete_in_batches(db, query("trim_events"), **row)
