"""Adds another system's comments to a site: each thread whole or not at all, each comment once.

The file is staged first, with its text rendered, so that threads are locked only for the write.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from app.actions.comments.insert import relist_ancestors
from app.actions.write import Write, writing
from app.database.pool import Session, Transaction
from app.domain.accounts.identity import Site
from app.domain.comments.bulk_placement import BulkPlacement
from app.domain.comments.markdown import render_markdown
from app.domain.comments.records import UNSTORED, State, Thread
from app.domain.errors import Conflict
from app.domain.events import EventKind
from app.domain.transfer.records import (
    Destination,
    ImportedComment,
    ImportedThread,
    ImportSource,
    ImportSummary,
    Skip,
)
from app.services import Services
from app.store.comments import threads
from app.store.comments.comments import NewComment
from app.store.transfer import imports
from app.store.transfer.imports import ThreadGrowth
from app.store.transfer.staging.batch import StagedBatch
from app.store.transfer.staging.file import StagedFile

# Small threads share a transaction, up to these. A larger thread has one to itself.
_BATCH_THREADS = 200
_BATCH_COMMENTS = 5_000
_LOOKUPS_AT_ONCE = 5_000


@contextmanager
def stage(source: ImportSource, *, renders: bool = True) -> Iterator[StagedFile]:
    """The keys of the source's threads must be in normal form."""
    with closing(StagedFile(source.provider)) as staged:
        for record in source.records:
            if isinstance(record, ImportedComment):
                html = render_markdown(record.body) if renders and record.body else None
                staged.add_comment(record, html)
            elif isinstance(record, ImportedThread):
                staged.add_thread(record)
            else:
                staged.skipped[record.reason] += record.comments
        staged.finish()
        yield staged


async def import_staged(
    services: Services,
    site: Site,
    staged: StagedFile,
    *,
    dry_run: bool = False,
    advance: Callable[[int], None] = lambda comments: None,
) -> ImportSummary:
    """A dry run only reads, and gives the same summary."""
    summary = ImportSummary(empty_threads=staged.empty_threads, skipped=staged.skipped.copy())
    run = _Run(site.id, staged, summary, dry_run, advance)
    await run.settle_threads(services.db)
    for index, (destinations, size) in enumerate(_batches(staged)):
        summary.key = destinations[0].key if index == 0 and len(destinations) == 1 else None
        async with writing(services) as write:
            await run.import_batch(write, destinations, size)
    summary.authors = staged.count_authors()
    await imports.note_bulk_load(services.db, run.written)
    return summary


def _batches(staged: StagedFile) -> Iterator[tuple[list[Destination], int]]:
    batch: list[Destination] = []
    total = 0
    for destination, size in staged.destinations():
        if batch and (len(batch) == _BATCH_THREADS or total + size > _BATCH_COMMENTS):
            yield batch, total
            batch, total = [], 0
        batch.append(destination)
        total += size
    if batch:
        yield batch, total


@dataclass
class _Run:
    site_id: int
    staged: StagedFile
    summary: ImportSummary
    dry_run: bool
    advance: Callable[[int], None]
    written: int = 0

    async def settle_threads(self, db: Session) -> None:
        """Before any write, so that all that goes into one thread is in one batch."""
        for keys_by_ref in self.staged.thread_keys(_LOOKUPS_AT_ONCE):
            wanted = [(self.site_id, key) for keys in keys_by_ref.values() for key in keys]
            found = zip(wanted, await threads.by_key(db, wanted), strict=True)
            stored = {key: thread.first_key for (_, key), thread in found if thread.id != UNSTORED}
            for ref, keys in keys_by_ref.items():
                self.summary.taken_keys += self.staged.settle(ref, keys, stored)

    async def import_batch(self, write: Write, destinations: list[Destination], size: int) -> None:
        targets = await self._open_threads(write.db, destinations)
        batch = StagedBatch(self.staged)
        async for paths in imports.stored_paths(write.db, targets):
            batch.note_stored(paths)
        imported_before = batch.take_fresh(destinations)
        await self._find_users(write.db, batch)
        self.summary.erased += batch.blank_erased()
        outline = BulkPlacement(targets, batch.links())

        self.summary.skipped[Skip.IMPORTED_BEFORE] += imported_before
        self.summary.skipped[Skip.REPEATED] += size - imported_before - len(outline)
        self._count(batch, outline)
        self.advance(size if self.dry_run else size - len(outline))
        if not self.dry_run:
            await self._add_comments(write.db, batch, outline)
            await _update_threads(write, targets, destinations, outline)

    async def _open_threads(self, db: Transaction, wanted: list[Destination]) -> list[Thread]:
        keys = [(self.site_id, destination.key) for destination in wanted]
        if self.dry_run:
            return await threads.by_key(db, keys)
        await imports.lock_site(db, self.site_id)
        await imports.create_threads(db, self.site_id, wanted)
        ids = [thread.id for thread in await threads.by_key(db, keys)]
        locked = await threads.lock(db, ids)
        if len(locked) < len(ids) or any(thread.merged_into for thread in locked.values()):
            raise Conflict("A thread was merged during the import. Import again for the rest.")
        return [locked[id] for id in ids]

    async def _find_users(self, db: Transaction, batch: StagedBatch) -> None:
        scope = (db, self.site_id, self.staged.provider)
        for authors in batch.authors(_LOOKUPS_AT_ONCE):
            if self.dry_run:
                batch.note_users(authors, {}, await imports.erased_authors(*scope, authors))
            else:
                ids = await imports.add_authors(*scope, authors)
                batch.note_users(authors, ids, {author.subject for author in authors} - ids.keys())

    def _count(self, batch: StagedBatch, outline: BulkPlacement) -> None:
        summary = self.summary
        summary.threads += sum(map(bool, outline.added))
        summary.readable += sum(outline.public)
        summary.orphans += outline.orphans
        summary.too_deep += outline.too_deep
        for position, state, has_text, _ in batch.hidden():
            if has_text:
                summary.held += state is State.PENDING
                summary.removed += state is State.REMOVED
            elif outline.at(position)[1].listed:
                summary.placeholders += 1
            else:
                summary.unlisted += 1

    async def _add_comments(
        self, db: Transaction, batch: StagedBatch, outline: BulkPlacement
    ) -> None:
        def new_comments() -> Iterator[tuple[Thread, NewComment]]:
            for position, draft in enumerate(batch.drafts()):
                thread, node = outline.at(position)
                # A comment that was deleted or removed had been public where it came from.
                node.was_public = draft.state is not State.PENDING
                yield thread, NewComment(draft, node)
                self.advance(1)

        def to_review() -> Iterator[tuple[Thread, int, State, bool]]:
            for position, state, has_text, is_spam in batch.hidden():
                if has_text:
                    thread, node = outline.at(position)
                    yield thread, node.number, state, is_spam

        await imports.add_comments(db, new_comments())
        await imports.add_reviews(db, to_review())
        self.written += len(outline)


async def _update_threads(
    write: Write,
    targets: Sequence[Thread],
    destinations: Sequence[Destination],
    outline: BulkPlacement,
) -> None:
    gains = []
    keys: dict[str, Thread] = {}
    for index, (thread, (_, other_keys, title, url, _)) in enumerate(
        zip(targets, destinations, strict=True)
    ):
        keys |= dict.fromkeys(other_keys, thread)
        top_level = outline.top_level[index]
        if index in outline.under_stored:
            top_level += await relist_ancestors(write.db, thread, outline.under_stored[index])
        gains_title = title and not (thread.title or thread.is_question)
        if outline.added[index] or gains_title or (url and not thread.url):
            counts = (outline.added[index], outline.public[index], top_level)
            gains.append(ThreadGrowth(thread, *counts, title, url))
    await imports.add_keys(write.db, keys)
    await imports.grow_threads(write.db, gains)
    await write.emit(EventKind.RESYNC, {gain.thread: [] for gain in gains})
