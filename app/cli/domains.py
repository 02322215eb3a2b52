"""`threadline domains`: loads, clears or lists the lists of bad domains."""

from argparse import Namespace
from pathlib import Path

from app.cli.environment import prepared, with_services
from app.domain.errors import SetupError
from app.services import Services
from app.settings import Settings
from app.store.moderation import domain_lists
from app.transfer.domain_list import read_domain_list


def run(settings: Settings, arguments: Namespace) -> None:
    domains = _read(arguments.file) if arguments.file else set()

    async def report(services: Services) -> str:
        if domains or arguments.clear:
            async with services.db.transaction() as db:
                await domain_lists.replace(db, arguments.list, domains)
        sizes = await domain_lists.sizes(services.db)
        return "\n".join(f"{size:>9,} domains in {name}" for name, size in sizes.items())

    with prepared(settings) as ready:
        print(with_services(ready, report) or "No list is loaded.")


def _read(path: Path) -> set[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return read_domain_list(file)
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise SetupError(f"cannot load {path} as a list of domains in UTF-8: {error}") from None
