"""`threadline import`"""

from argparse import Namespace
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from app.actions.importing import ImportSummary, import_thread
from app.actions.services import Services
from app.cli.archive import import_archive, is_archive
from app.cli.environment import prepared, with_services
from app.domain.errors import SetupError
from app.domain.imports import ImportedThread
from app.domain.keys import normal_key
from app.domain.paths import LEVELS
from app.settings import Settings
from app.transfer.reddit import read_reddit


def run(settings: Settings, arguments: Namespace) -> None:
    if is_archive(arguments.file):
        import_archive(settings, arguments)
        return
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Reading", total=None)
        source = _read(arguments.file)
        key = source.key if arguments.thread is None else arguments.thread
        if key is None:
            raise SetupError(f"{arguments.file} does not say where it is from: give --thread KEY")
        key = normal_key(key, "--thread")

        async def write(services: Services) -> ImportSummary:
            site = await services.gate.site(arguments.site)
            bar.update(task, description="Importing", total=len(source.comments))
            return await import_thread(services, site, key, source, partial(bar.advance, task))

        bar.update(task, description="Opening the database")
        with prepared(settings) as ready:
            summary = with_services(ready, write)
    print(_report(key, source, summary))


def _read(path: Path) -> ImportedThread:
    try:
        with path.open("rb") as file:
            return read_reddit(file)
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise SetupError(f"cannot import {path} as Reddit JSON: {error}") from None


def _report(key: str, source: ImportedThread, summary: ImportSummary) -> str:
    notes = {
        "placeholders added, for deleted comments that have replies": summary.placeholders,
        "deleted comments left out of lists, with nothing readable below them": summary.unlisted,
        "skipped: imported before": summary.already_there,
        "skipped: in the file twice": summary.repeated,
        "put at the top level, because their parent is missing": summary.orphans,
        f"moved up to level {LEVELS}, the deepest there is": summary.too_deep,
        'not in the file: they are behind its "more" links': source.not_included,
    }
    lines = [f"Imported into the thread {key}:", f"{summary.readable:>9,} readable comments added"]
    return "\n".join(lines + [f"{count:>9,} {note}" for note, count in notes.items() if count])
