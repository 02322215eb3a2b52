"""Adds another system's comments to a thread: all of them or none, and each only once."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from app.actions.growth import Growth
from app.actions.services import Services
from app.actions.write import writing
from app.domain.events import Kind
from app.domain.identity import Site
from app.domain.imports import ImportedComment, ImportedThread
from app.domain.markdown import render_markdown
from app.domain.paths import numbers_in
from app.domain.records import State
from app.store import comments, threads, users
from app.store.comments import Draft


@dataclass
class ImportSummary:
    readable: int = 0
    placeholders: int = 0
    # Placeholders with nothing readable below them. They are stored, and no list shows them.
    unlisted: int = 0
    already_there: int = 0
    repeated: int = 0
    orphans: int = 0
    too_deep: int = 0


async def import_thread(
    services: Services, site: Site, key: str, source: ImportedThread, advance: Callable[[], None]
) -> ImportSummary:
    """The key must be in normal form. Calls `advance` once for each comment of the source."""
    summary = ImportSummary()
    # The slow work comes first, so that the thread is locked only for the write.
    html = {}
    for comment in source.comments:
        html[comment.source_id] = comment.body and render_markdown(comment.body)
        advance()
    by_id = {comment.source_id: comment for comment in source.comments}
    summary.repeated = len(source.comments) - len(by_id)
    names = {comment.author for comment in source.comments if comment.author}
    authors = await users.add_imported(services.db, site.id, source.provider, names)

    async with writing(services) as write:
        thread = await threads.lock_or_create(write.db, site.id, key)
        parents = {comment.parent_source_id for comment in source.comments}
        paths = await comments.paths_by_source(write.db, thread.id, by_id.keys() | parents)
        new = {id: comment for id, comment in by_id.items() if id not in paths}
        summary.already_there = len(by_id) - len(new)

        growth = Growth(thread)
        for comment in _parents_first(new):
            parent_path = paths.get(comment.parent_source_id, "")
            branch = growth.add(parent_path, _draft(comment, authors, html[comment.source_id]))
            paths[comment.source_id] = branch.path
            summary.orphans += bool(comment.parent_source_id and not parent_path)
            summary.too_deep += bool(parent_path) and branch.parent != numbers_in(parent_path)[-1]

        described = thread._replace(
            title=thread.title or source.title, url=thread.url or source.url
        )
        if new:
            await growth.save(write.db)
        if new or described != thread:
            await threads.save_fields(write.db, described)
            await write.emit(Kind.RESYNC, {thread: []})

    await comments.note_bulk_load(services.db, len(new))
    summary.readable = sum(added.branch.is_public for added in growth.added)
    summary.unlisted = sum(not added.branch.listed for added in growth.added)
    summary.placeholders = len(new) - summary.readable - summary.unlisted
    return summary


def _parents_first(by_id: Mapping[str, ImportedComment]) -> Iterator[ImportedComment]:
    """Oldest first, except that no reply comes before its parent. A cycle is cut somewhere."""
    waiting = dict(by_id)
    for comment in sorted(by_id.values(), key=lambda comment: comment.created_at):
        chain = []
        id = comment.source_id
        while id in waiting:
            chain.append(waiting.pop(id))
            id = chain[-1].parent_source_id
        yield from reversed(chain)


def _draft(comment: ImportedComment, authors: Mapping[str, int], html: str | None) -> Draft:
    if comment.author and comment.author not in authors:  # They have been erased.
        comment = comment._replace(state=State.DELETED, author=None, body=None, edited_at=None)
        html = None
    return Draft(
        comment.state,
        authors[comment.author] if comment.author else None,
        comment.body,
        html,
        comment.created_at,
        comment.edited_at,
        source_id=comment.source_id,
        base_upvotes=comment.upvotes,
        base_downvotes=comment.downvotes,
    )
