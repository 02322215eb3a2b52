"""`threadline export`, and `threadline import` of what it wrote."""

import gzip
import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from rich.console import Console

from app.cli.environment import prepared, with_services
from app.domain.errors import Conflict, SetupError
from app.services import Services
from app.settings import Settings
from app.transfer.archive.exporting import export_site
from app.transfer.archive.files import atomic_file, reporting_write_errors
from app.transfer.archive.importing import import_site
from app.transfer.archive.reading import BadArchive, read_archive
from app.transfer.archive.records import CONTENT

# This is the gzip command's default. The highest level takes far longer, for very little.
_GZIP_LEVEL = 6


def run(settings: Settings, arguments: Namespace) -> None:
    path = None if arguments.file == Path("-") else arguments.file
    with prepared(settings) as ready, _output(path) as file:

        def write(lines: bytes) -> None:
            # Convert an OSError here: the transaction around it would take it for a database
            # outage.
            with reporting_write_errors(path or "the output"):
                file.write(lines)

        async def export(services: Services) -> Counter[str]:
            site = await services.auth.site(arguments.site)
            return await export_site(services.db, site.slug, write)

        counts = with_services(ready, export)
    if path:
        print(_report(f"Exported the site {arguments.site} to {path}", counts))


def import_archive(settings: Settings, arguments: Namespace) -> None:
    if arguments.thread is not None:
        raise SetupError(f"--thread does not apply: {arguments.file} holds a whole site")
    if arguments.rewrite_url:
        raise SetupError("--rewrite-url does not apply to an export: use `changeThreadKey`")
    dry_run = arguments.dry_run

    async def load(services: Services) -> Counter[str]:
        site = await services.auth.site(arguments.site)
        return await import_site(services, site, read_archive(arguments.file), dry_run)

    try:
        with prepared(settings) as ready, Console(stderr=True).status("Importing"):
            counts = with_services(ready, load)
    except (BadArchive, Conflict) as error:
        raise SetupError(f"cannot import {arguments.file}: {error}") from None
    outcome = "Nothing was saved. It would import" if dry_run else "Imported"
    print(_report(f"{outcome} into the site {arguments.site}", counts))


@contextmanager
def _output(path: Path | None) -> Iterator[IO[bytes] | gzip.GzipFile]:
    if path is None:
        # Avoid sys.stdout's own buffer, which would complain again at exit if its reader has gone.
        with (
            reporting_write_errors("the output"),
            os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as file,
        ):
            yield file
    elif path.suffix.lower() == ".gz":
        # The gzip header has no name or time, so that the same content gives the same bytes.
        with (
            atomic_file(path) as raw,
            gzip.GzipFile("", "wb", _GZIP_LEVEL, raw, mtime=0) as gzipped,
        ):
            yield gzipped
    else:
        with atomic_file(path) as plain:
            yield plain


def _report(heading: str, counts: Counter[str]) -> str:
    lines = [f"{counts[type]:>9,} {_noun(type, counts[type])}" for type in CONTENT if counts[type]]
    return "\n".join([f"{heading}:", *(lines or ["no users and no threads"])])


def _noun(type: str, count: int) -> str:
    noun = type.replace("_", " ")
    return noun if count == 1 else f"{noun}s".replace("entrys", "entries")
