from collections.abc import Mapping, Sequence
from datetime import datetime

from app.domain.events import Entry, Event, Kind, Position
from app.domain.ids import CommentId
from app.domain.records import Thread
from app.store.database import Session, Transaction
from app.store.queries import array_literal, query


async def append(
    db: Transaction, kind: Kind, changes: Mapping[Thread, Sequence[int]], writer_id: int | None
) -> list[Event]:
    """Logs one event in each thread, naming the comments that changed there."""
    rows = await db.fetch(
        query("append_events"),
        kind=kind,
        thread_ids=[thread.id for thread in changes],
        numbers=[array_literal(numbers) for numbers in changes.values()],
        writer_id=writer_id,
    )
    sequences = {row["thread_id"]: row["sequence"] for row in rows}
    return [
        Event(thread.id, thread.head.at(sequences[thread.id]), kind, tuple(numbers))
        for thread, numbers in changes.items()
    ]


async def append_to_log(db: Transaction, log: Thread, entries: Sequence[Entry]) -> list[Event]:
    kinds, numbers, abouts = zip(*entries, strict=True)
    columns = {"kinds": kinds, "numbers": list(map(array_literal, numbers)), "abouts": abouts}
    await db.fetch(query("append_to_log"), id=log.id, last_sequence=log.last_sequence, **columns)
    numbered = enumerate(entries, start=log.last_sequence + 1)
    return [Event(log.id, log.head.at(sequence), *entry) for sequence, entry in numbered]


async def between(db: Session, thread_id: int, after: Position, through: int) -> list[Event]:
    rows = await db.fetch(
        query("events_between"), thread_id=thread_id, after=after.sequence, through=through
    )
    return [
        Event(thread_id, after.at(sequence), Kind(kind), tuple(numbers), about)
        for sequence, kind, numbers, about in rows
    ]


async def recently_counted(db: Session, since: datetime, until: datetime) -> list[CommentId]:
    rows = await db.fetch(query("recently_counted"), since=since, until=until)
    return [CommentId(*row) for row in rows]


async def trim(db: Session, since: datetime, until: datetime, keep: int) -> None:
    await db.fetch(query("trim_events"), since=since, until=until, keep=keep)
