"""What lives in the data directory: the embedded servers and the generated secret."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from app.embedded.account import Account
from app.embedded.postgres import Postgres
from app.embedded.sharing import shared
from app.embedded.valkey import Valkey
from app.settings import Settings

CLUSTER, SECRET_FILE = "postgres", "jwt-secret"


@contextmanager
def with_servers(settings: Settings) -> Iterator[Settings]:
    """Yields the settings with both URLs filled in, running a server for each that was missing."""
    wanted: dict[str, Postgres | Valkey] = {}
    if not settings.database_url:
        wanted["database_url"] = Postgres(settings.data_dir / CLUSTER, settings.postgres_version)
    if not settings.redis_url:
        wanted["redis_url"] = Valkey()
    with ExitStack() as stack:
        urls = {}
        for setting, server in wanted.items():
            run_dir = run_dir_of(settings.data_dir)
            account = Account.unprivileged(settings.server_user)
            urls[setting] = server.url(stack.enter_context(shared(server, run_dir, account)))
        yield settings.model_copy(update=urls)


def jwt_secret(settings: Settings) -> str:
    if settings.jwt_secret:
        return settings.jwt_secret
    path = _created(settings.data_dir) / SECRET_FILE
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        secret = file.read().strip()
        if not secret:
            secret = secrets.token_urlsafe(48)
            file.write(secret)
        return secret


def run_dir_of(data_dir: Path) -> Path:
    return _created(_created(data_dir) / "run")


def _created(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
