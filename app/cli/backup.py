"""`threadline backup` and `threadline restore`, for the embedded database."""

import asyncio
from argparse import Namespace

from app.database.restore import prepare_restored
from app.domain.errors import SetupError
from app.embedded import backups
from app.settings import Settings
from app.transfer.archive.files import atomic_file


def run(settings: Settings, arguments: Namespace) -> None:
    (_restore if arguments.restores else _back_up)(settings, arguments)


def _back_up(settings: Settings, arguments: Namespace) -> None:
    if settings.database_url:
        raise SetupError(
            "`backup` is for the embedded database: with DATABASE_URL set, use `pg_dump`, "
            "or `threadline export` for one site"
        )
    with atomic_file(arguments.file) as file:
        backups.back_up(settings, file)
    print(f"Saved {settings.data_dir} to {arguments.file}.")


def _restore(settings: Settings, arguments: Namespace) -> None:
    if settings.database_url:
        raise SetupError(
            "`restore` is for the embedded database: with DATABASE_URL set, use `pg_restore` "
            "and then run `UPDATE event_epoch SET epoch = DEFAULT`"
        )
    backups.restore(
        settings, arguments.file, arguments.force, lambda url: asyncio.run(prepare_restored(url))
    )
    print(f"Restored {arguments.file} into {settings.data_dir}.")
