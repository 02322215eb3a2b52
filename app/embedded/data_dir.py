"""What lives in the data directory: the embedded servers and the generated secret."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from app.embedded.postgres import Postgres
from app.embedded.sharing import shared_server, socket_dir_if_up
from app.embedded.system_user import SystemUser
from app.embedded.valkey import Valkey
from app.settings import Settings

CLUSTER, SECRET_FILE = "postgres", "jwt-secret"
_RUN_DIR = "run"


@contextmanager
def with_servers(settings: Settings) -> Iterator[Settings]:
    """Yields the settings with both URLs filled in, running a server for each that was missing."""
    with ExitStack() as stack:
        urls = {}
        for setting, server in _needed_servers(settings).items():
            run_dir = run_dir_of(settings.data_dir)
            account = SystemUser.unprivileged(settings.server_user)
            urls[setting] = server.url(stack.enter_context(shared_server(server, run_dir, account)))
        yield settings.model_copy(update=urls)


def with_running_servers(settings: Settings) -> Settings:
    """Fills in the URLs of only those servers that another command is running."""
    urls = {
        setting: server.url(socket_dir)
        for setting, server in _needed_servers(settings).items()
        if (socket_dir := socket_dir_if_up(server, settings.data_dir / _RUN_DIR))
    }
    return settings.model_copy(update=urls)


def _needed_servers(settings: Settings) -> dict[str, Postgres | Valkey]:
    """Returns an embedded server for each URL that is not set, by the setting's name."""
    wanted: dict[str, Postgres | Valkey] = {}
    if not settings.database_url:
        wanted["database_url"] = Postgres(settings.data_dir / CLUSTER, settings.postgres_version)
    if not settings.redis_url:
        wanted["redis_url"] = Valkey()
    return wanted


def jwt_secret(settings: Settings) -> str:
    """Returns JWT_SECRET or else the data directory's secret, which the first call generates."""
    if settings.jwt_secret:
        return settings.jwt_secret
    path = _ensure_dir(settings.data_dir) / SECRET_FILE
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        secret = file.read().strip()
        if not secret:
            secret = secrets.token_urlsafe(48)
            file.write(secret)
        return secret


def run_dir_of(data_dir: Path) -> Path:
    return _ensure_dir(_ensure_dir(data_dir) / _RUN_DIR)


def _ensure_dir(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
