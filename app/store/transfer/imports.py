"""The bulk statements of an import. Each serves a whole batch of threads."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from typing import NamedTuple

import orjson
from asyncpg import Record

from app.database.pool import Session, Transaction
from app.database.statements import query, sql, variant
from app.domain.comments.records import State, Thread
from app.domain.comments.thread_keys import key_digest
from app.domain.moderation.records import ReviewStatus
from app.domain.moderation.verdicts import Signal, SignalKind
from app.domain.transfer.records import Destination, ImportedAuthor
from app.store.comments import comments
from app.store.comments.comments import NewComment

_ROWS_WORTH_ANALYZING = 1_000
_PATHS_AT_ONCE = 50_000
_REVIEW_COLUMNS = ("site_id", "thread_id", "number", "status", "score", "signals")
_ERASED_AUTHORS = variant(
    "erased_imported_users", hashed=sql("hashed_subject", provider=":provider", subject="author")
)


class ThreadGrowth(NamedTuple):
    thread: Thread
    added: int
    public: int
    top_level: int
    title: str | None
    url: str | None


async def lock_site(db: Transaction, site_id: int) -> None:
    await db.fetch(query("lock_site_for_import"), site_id=site_id)


async def create_threads(db: Transaction, site_id: int, wanted: Sequence[Destination]) -> None:
    await db.fetch(
        query("create_imported_threads"),
        site_id=site_id,
        digests=[key_digest(site_id, thread.key) for thread in wanted],
        keys=[thread.key for thread in wanted],
        locked=[thread.is_closed for thread in wanted],
    )


async def add_keys(db: Transaction, keys: Mapping[str, Thread]) -> None:
    await db.fetch(
        query("add_imported_keys"),
        digests=[key_digest(thread.site_id, key) for key, thread in keys.items()],
        keys=list(keys),
        thread_ids=[thread.id for thread in keys.values()],
    )


async def stored_paths(db: Session, threads: Sequence[Thread]) -> AsyncIterator[list[Record]]:
    """Stretches of (the thread's position, source id, path), for all that was imported before."""
    step = _PATHS_AT_ONCE // len(threads)
    wanted = {"thread_ids": [thread.id for thread in threads], "places": range(len(threads))}
    for after in range(0, max(thread.last_number for thread in threads), step):
        yield await db.fetch(query("imported_paths"), **wanted, after=after, through=after + step)


async def erased_authors(
    db: Session, site_id: int, provider: str, authors: Sequence[ImportedAuthor]
) -> set[str]:
    subjects = [author.subject for author in authors]
    rows = await db.fetch(_ERASED_AUTHORS, site_id=site_id, provider=provider, subjects=subjects)
    return {row[0] for row in rows}


async def add_authors(
    db: Transaction, site_id: int, provider: str, authors: Sequence[ImportedAuthor]
) -> dict[str, int]:
    """The user who gets each subject's comments, new or known. Those who were erased have none."""
    scope = {"site_id": site_id, "provider": provider}
    subjects = [author.subject for author in authors]
    rows = await db.fetch(query("lock_imported_users"), subjects=subjects, **scope)
    ids = {row[0]: row[1] for row in rows}
    # Only once they are locked, or an erasure could come between the look and the write.
    erased = await erased_authors(db, site_id, provider, authors)
    if new := [each for each in authors if each.subject not in ids and each.subject not in erased]:
        columns = dict(zip(("subjects", "names", "emails"), zip(*new, strict=True), strict=True))
        rows = await db.fetch(query("add_imported_users"), **columns, **scope)
        ids |= {row[0]: row[1] for row in rows}
    return {subject: id for subject, id in ids.items() if subject not in erased}


async def add_comments(db: Transaction, new: Iterable[tuple[Thread, NewComment]]) -> None:
    rows = (comments.new_row(thread, comment) for thread, comment in new)
    await db.copy("comments", comments.NEW_COLUMNS, rows)


async def add_reviews(db: Transaction, hidden: Iterable[tuple[Thread, int, State, bool]]) -> None:
    """For each (thread, number, state, whether it was spam). No moderator here has judged them."""
    rows = (
        (thread.site_id, thread.id, number, *_finding(state, is_spam))
        for thread, number, state, is_spam in hidden
    )
    await db.copy("reviews", _REVIEW_COLUMNS, rows)


def _finding(state: State, is_spam: bool) -> tuple[ReviewStatus, float, str]:
    signals = []
    if is_spam:
        signals.append(Signal(SignalKind.SPAM, 0, "marked as spam before the import"))
    elif state is State.PENDING:
        signals.append(Signal(SignalKind.PREMODERATION, 0, "waiting before the import"))
    status = ReviewStatus.HELD if state is State.PENDING else ReviewStatus.REMOVED
    return status, 0, orjson.dumps([signal._asdict() for signal in signals]).decode()


async def grow_threads(db: Transaction, gains: Sequence[ThreadGrowth]) -> None:
    await db.fetch(
        query("grow_imported_threads"),
        ids=[gain.thread.id for gain in gains],
        added=[gain.added for gain in gains],
        public=[gain.public for gain in gains],
        top_level=[gain.top_level for gain in gains],
        titles=[gain.title for gain in gains],
        urls=[gain.url for gain in gains],
    )


async def note_bulk_load(db: Session, rows: int) -> None:
    if rows >= _ROWS_WORTH_ANALYZING:
        await db.fetch(query("analyze_imported"))
