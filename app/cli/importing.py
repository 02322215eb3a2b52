"""`threadline import`: imports another system's comments, or a Threadline archive."""

import sqlite3
import zlib
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from gzip import BadGzipFile
from io import BufferedReader
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from app.actions.transfer.importing import import_staged, stage
from app.cli.archive import import_archive
from app.cli.environment import prepared, with_services
from app.domain.comments.paths import LEVELS
from app.domain.comments.thread_keys import normal_key
from app.domain.errors import SetupError
from app.domain.transfer.records import ImportedRecord, ImportSummary
from app.services import Services
from app.settings import Settings
from app.store.transfer.staging.file import StagedFile
from app.transfer.addresses import UrlRewrite, normalise_threads
from app.transfer.archive.reading import is_archive
from app.transfer.formats import decompressed, read_source

_RECORDS_PER_UPDATE = 500


def run(settings: Settings, arguments: Namespace) -> None:
    if is_archive(arguments.file):
        import_archive(settings, arguments)
        return
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    try:
        with bar, ExitStack() as stack:
            summary = _import(settings, arguments, _stage_file(arguments, bar, stack), bar)
    except sqlite3.OperationalError as error:
        raise SetupError(f"cannot keep a working copy in TMPDIR: {error}") from None
    print(_report(summary, arguments.dry_run))


def _stage_file(arguments: Namespace, bar: Progress, stack: ExitStack) -> StagedFile:
    """Reads the file into a working copy, which lasts until `stack` is closed."""
    path: Path = arguments.file
    key = None if arguments.thread is None else normal_key(arguments.thread, "--thread")
    rewrites = [UrlRewrite.between(old, new) for old, new in arguments.rewrite_url]
    try:
        with path.open("rb") as raw:
            source = read_source(decompressed(raw))
            records = normalise_threads(_with_progress(source.records, path, raw, bar), rewrites)
            staging = stage(source._replace(records=records), renders=not arguments.dry_run)
            staged = stack.enter_context(staging)
    except (BadGzipFile, EOFError, zlib.error) as error:
        raise SetupError(f"cannot import {path}: not valid gzip: {error}") from None
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise SetupError(f"cannot import {path}: {error}") from None

    if key is None:
        if staged.lacks_keys():
            raise SetupError(f"{path} does not say where it is from: give --thread KEY")
    elif (pages := staged.count_pages()) > 1:
        raise SetupError(f"--thread is for a file of one thread, and {path} has {pages:,}")
    else:
        staged.set_key(key)
    return staged


def _with_progress(
    records: Iterable[ImportedRecord], path: Path, file: BufferedReader, bar: Progress
) -> Iterator[ImportedRecord]:
    # A pipe has neither a size nor a position.
    task = bar.add_task("Reading (kB)", total=path.stat().st_size // 1000 or None)
    for index, record in enumerate(records):
        if index % _RECORDS_PER_UPDATE == 0 and file.seekable():
            bar.update(task, completed=file.tell() // 1000)
        yield record
    bar.remove_task(task)


def _import(
    settings: Settings, arguments: Namespace, staged: StagedFile, bar: Progress
) -> ImportSummary:
    task = bar.add_task("Opening the database", total=staged.size)

    async def write(services: Services) -> ImportSummary:
        site = await services.auth.site(arguments.site)
        bar.update(task, description="Comparing" if arguments.dry_run else "Importing")
        advance = partial(bar.advance, task)
        return await import_staged(
            services, site, staged, dry_run=arguments.dry_run, advance=advance
        )

    with prepared(settings) as ready:
        return with_services(ready, write)


def _report(summary: ImportSummary, dry_run: bool) -> str:
    notes = {
        "held for a moderator, as they were waiting there": summary.held,
        "removed as spam or trash: moderators can read and restore them": summary.removed,
        "placeholders added, for deleted comments that have replies": summary.placeholders,
        "deleted comments left out of lists, with nothing readable below them": summary.unlisted,
        "of the deleted ones are by authors who were erased here": summary.erased,
        "authors": summary.authors,
        "put at the top level, because their parent is missing": summary.orphans,
        f"moved up to level {LEVELS}, the deepest there is": summary.too_deep,
        **{reason.value: count for reason, count in sorted(summary.skipped.items())},
        "threads skipped: they have no comments": summary.empty_threads,
        "keys not added: another thread has them (see `mergeThreads`)": summary.taken_keys,
    }
    threads = f"{summary.threads:,} thread{'' if summary.threads == 1 else 's'}"
    target = f"the thread {summary.key}" if summary.key else threads
    lines = [
        f"Dry run: nothing was written. Importing into {target} would give:"
        if dry_run
        else f"Imported into {target}:",
        f"{summary.readable:>9,} readable comments added",
    ]
    return "\n".join(lines + [f"{count:>9,} {note}" for note, count in notes.items() if count])
