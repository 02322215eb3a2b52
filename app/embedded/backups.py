"""Backs up and restores the embedded database: a ZIP of a manifest, a dump and the secret."""

import json
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from app.domain.errors import SetupError
from app.embedded.data_dir import CLUSTER, SECRET_FILE, run_dir_of
from app.embedded.postgres import Postgres
from app.embedded.sharing import holding_stopped, shared_server
from app.embedded.system_user import SystemUser
from app.settings import Settings

_FORMAT, _VERSION = "threadline-backup", 1
_MANIFEST, _DUMP = "manifest.json", "database.dump"
_LAST_CHECKPOINT_SECONDS = 600
_CORRUPTION_ERRORS = (
    BadZipFile,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    RuntimeError,
    zlib.error,
)


class _Contents(NamedTuple):
    postgres_major: int
    secret: bytes | None


def back_up(settings: Settings, file: IO[bytes]) -> None:
    """Writes a backup. It does not migrate, so it can be the last thing done before an upgrade."""
    postgres = Postgres(settings.data_dir / CLUSTER, None)
    if not postgres.major:
        raise SetupError(f"there is no database in {settings.data_dir}")
    account = SystemUser.unprivileged(settings.server_user)
    with (
        shared_server(postgres, run_dir_of(settings.data_dir), account) as socket_dir,
        ZipFile(file, "w") as backup,
    ):
        manifest = {"format": _FORMAT, "version": _VERSION, "postgres": postgres.major}
        backup.writestr(_MANIFEST, json.dumps(manifest))
        with suppress(FileNotFoundError):
            backup.writestr(SECRET_FILE, (settings.data_dir / SECRET_FILE).read_bytes())
        command = [postgres.tool("pg_dump", account), "--format=custom", postgres.url(socket_dir)]
        with (
            backup.open(_DUMP, "w", force_zip64=True) as dump,
            _running(command, account, stdout=subprocess.PIPE) as process,
        ):
            assert process.stdout
            shutil.copyfileobj(process.stdout, dump)


def restore(settings: Settings, path: Path, force: bool, prepare: Callable[[str], None]) -> None:
    """Restores into a new cluster, calls `prepare` with its URL, and only then swaps it in."""
    contents = _inspect(path)
    major = settings.postgres_version or contents.postgres_major
    if major < contents.postgres_major:
        raise SetupError(f"{path} needs PostgreSQL {contents.postgres_major} or later")
    data_dir, account = settings.data_dir, SystemUser.unprivileged(settings.server_user)
    with holding_stopped(Postgres.name, run_dir_of(data_dir)):
        names = [CLUSTER, SECRET_FILE] if contents.secret else [CLUSTER]
        if not force and any((data_dir / name).exists() for name in names):
            raise SetupError(f"{data_dir} has data already: give --force to replace it")
        temp_dir = data_dir / "restoring"
        shutil.rmtree(temp_dir, ignore_errors=True)
        try:
            postgres = Postgres(temp_dir / CLUSTER, major)
            with shared_server(postgres, run_dir_of(temp_dir), account) as socket_dir:
                _load(path, postgres, postgres.url(socket_dir), account)
                prepare(postgres.url(socket_dir))
            if contents.secret:
                (temp_dir / SECRET_FILE).touch(mode=0o600)
                (temp_dir / SECRET_FILE).write_bytes(contents.secret)
            with holding_stopped(Postgres.name, run_dir_of(temp_dir), _LAST_CHECKPOINT_SECONDS):
                _swap(temp_dir, data_dir, names)
        finally:
            shutil.rmtree(temp_dir, ignore_errors=True)


def _inspect(path: Path) -> _Contents:
    """Checks a backup's integrity, and reads its manifest and secret. Raises SetupError."""
    try:
        with ZipFile(path) as backup:
            manifest = json.loads(backup.read(_MANIFEST))
            if manifest["format"] != _FORMAT or _DUMP not in backup.namelist():
                raise BadZipFile
            if manifest["version"] > _VERSION:
                raise SetupError(f"{path} is from a later Threadline")
            if backup.testzip():
                raise BadZipFile
            secret = backup.read(SECRET_FILE) if SECRET_FILE in backup.namelist() else None
            return _Contents(int(manifest["postgres"]), secret)
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except _CORRUPTION_ERRORS:
        raise SetupError(f"{path} is damaged, or not a file of `threadline backup`") from None


def _load(path: Path, postgres: Postgres, url: str, account: SystemUser) -> None:
    options = ["--single-transaction", "--no-owner", "--no-privileges", f"--dbname={url}"]
    command = [postgres.tool("pg_restore", account), *options]
    with (
        ZipFile(path) as backup,
        backup.open(_DUMP) as dump,
        _running(command, account, stdin=subprocess.PIPE) as process,
    ):
        assert process.stdin
        # If pg_restore has stopped reading, its own error message says why.
        with suppress(BrokenPipeError), process.stdin:
            shutil.copyfileobj(dump, process.stdin)


def _swap(temp_dir: Path, data_dir: Path, names: list[str]) -> None:
    # The old files are deleted last of all, so that they survive a crash in between.
    replaced = Path(tempfile.mkdtemp(prefix="replaced-", dir=data_dir))
    for name in names:
        with suppress(FileNotFoundError):
            (data_dir / name).rename(replaced / name)
        (temp_dir / name).rename(data_dir / name)
    shutil.rmtree(replaced)


@contextmanager
def _running(
    command: list[Any], account: SystemUser, **pipes: Any
) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs a tool during the block. If it fails, raises SetupError with its first error line."""
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            command, stderr=errors, **pipes, **account.process_options
        ) as process:
            yield process
        if process.returncode:
            errors.seek(0)
            reason = errors.readline().decode(errors="replace")
            raise SetupError(reason or f"{command[0].name} ended with status {process.returncode}")
