"""A backup is a ZIP file of a manifest, pg_dump's output and the generated secret."""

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
from app.embedded.account import Account
from app.embedded.data_dir import CLUSTER, SECRET_FILE, run_dir_of
from app.embedded.postgres import Postgres
from app.embedded.sharing import kept_stopped, shared
from app.settings import Settings

_FORMAT, _VERSION = "threadline-backup", 1
_MANIFEST, _DUMP = "manifest.json", "database.dump"
_LAST_CHECKPOINT_SECONDS = 600
_DAMAGE = (BadZipFile, EOFError, KeyError, TypeError, ValueError, RuntimeError, zlib.error)


class _Contents(NamedTuple):
    postgres_major: int
    secret: bytes | None


def back_up(settings: Settings, file: IO[bytes]) -> None:
    """Does not migrate, so that it can be the last thing done before an upgrade."""
    postgres = Postgres(settings.data_dir / CLUSTER, None)
    if not postgres.major:
        raise SetupError(f"there is no database in {settings.data_dir}")
    account = Account.unprivileged(settings.server_user)
    with (
        shared(postgres, run_dir_of(settings.data_dir), account) as socket_dir,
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
    """Builds a cluster aside, and gives `prepare` its URL. Only then is anything replaced."""
    contents = _inspect(path)
    major = settings.postgres_version or contents.postgres_major
    if major < contents.postgres_major:
        raise SetupError(f"{path} needs PostgreSQL {contents.postgres_major} or later")
    data_dir, account = settings.data_dir, Account.unprivileged(settings.server_user)
    with kept_stopped(Postgres.name, run_dir_of(data_dir)):
        names = [CLUSTER, SECRET_FILE] if contents.secret else [CLUSTER]
        if not force and any((data_dir / name).exists() for name in names):
            raise SetupError(f"{data_dir} has data already: give --force to replace it")
        draft = data_dir / "restoring"
        shutil.rmtree(draft, ignore_errors=True)
        try:
            postgres = Postgres(draft / CLUSTER, major)
            with shared(postgres, run_dir_of(draft), account) as socket_dir:
                _load(path, postgres, postgres.url(socket_dir), account)
                prepare(postgres.url(socket_dir))
            if contents.secret:
                (draft / SECRET_FILE).touch(mode=0o600)
                (draft / SECRET_FILE).write_bytes(contents.secret)
            with kept_stopped(Postgres.name, run_dir_of(draft), _LAST_CHECKPOINT_SECONDS):
                _swap(draft, data_dir, names)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _inspect(path: Path) -> _Contents:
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
    except _DAMAGE:
        raise SetupError(f"{path} is damaged, or not a file of `threadline backup`") from None


def _load(path: Path, postgres: Postgres, url: str, account: Account) -> None:
    options = ["--single-transaction", "--no-owner", "--no-privileges", f"--dbname={url}"]
    command = [postgres.tool("pg_restore", account), *options]
    with (
        ZipFile(path) as backup,
        backup.open(_DUMP) as dump,
        _running(command, account, stdin=subprocess.PIPE) as process,
    ):
        assert process.stdin
        # If it has stopped reading, its own message says why.
        with suppress(BrokenPipeError), process.stdin:
            shutil.copyfileobj(dump, process.stdin)


def _swap(draft: Path, data_dir: Path, names: list[str]) -> None:
    # What is replaced is deleted last of all, so that it outlives a crash in between.
    replaced = Path(tempfile.mkdtemp(prefix="replaced-", dir=data_dir))
    for name in names:
        with suppress(FileNotFoundError):
            (data_dir / name).rename(replaced / name)
        (draft / name).rename(data_dir / name)
    shutil.rmtree(replaced)


@contextmanager
def _running(
    command: list[Any], account: Account, **pipes: Any
) -> Iterator["subprocess.Popen[bytes]"]:
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            command, stderr=errors, **pipes, **account.process_options
        ) as process:
            yield process
        if process.returncode:
            errors.seek(0)
            reason = errors.readline().decode(errors="replace")
            raise SetupError(reason or f"{command[0].name} ended with status {process.returncode}")
