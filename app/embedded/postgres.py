"""Finds, initialises and launches the embedded PostgreSQL server."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from app.domain.errors import SetupError
from app.embedded import programs
from app.embedded.sharing import Launch
from app.embedded.system_user import SystemUser

_MIN_VERSION, _DOWNLOAD_VERSION = 15, 18
_USER = "threadline"
# Where distributions keep the server, off the PATH.
_INSTALL_DIRS = ("usr/lib/postgresql/*", "usr/pgsql-*", "opt/homebrew/opt/postgresql@*")
_LOCALE = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"
_OPTIONS = (
    "--listen_addresses=",
    "--max_connections=300",
    "--shared_buffers=256MB",
    "--random_page_cost=1.1",
    "--log_checkpoints=off",
    # Otherwise the log would quote rows, and with them text that is later erased.
    "--log_error_verbosity=terse",
)


class Postgres:
    name = "postgres"
    socket_name = ".s.PGSQL.5432"

    def __init__(self, cluster: Path, major_if_new: int | None) -> None:
        self._cluster = cluster
        self._major_if_new = major_if_new

    @property
    def major(self) -> int | None:
        """The cluster's major version, or None until the cluster is created."""
        version_file = self._cluster / "PG_VERSION"
        return int(version_file.read_text()) if version_file.exists() else None

    def tool(self, name: str, account: SystemUser) -> Path:
        """Finds a tool beside the server, because one on the PATH may be of another version."""
        return _find(self.major, account).resolve().with_name(name)

    def url(self, socket_dir: Path) -> str:
        return f"postgresql://{_USER}@/postgres?host={quote(str(socket_dir))}&port=5432"

    @contextmanager
    def launch(self, socket_dir: Path, account: SystemUser) -> Iterator[Launch]:
        if self.major:
            program = _find(self.major, account)
        else:
            program = _find(self._major_if_new, account)
            self._create(program.resolve().with_name("initdb"), account)
        with account.access(self._cluster) as access:
            command = [str(program), "-D", access.path, "-k", str(socket_dir), *_OPTIONS]
            yield Launch(command, access.descriptors)

    def has_recovered(self) -> bool:
        return "\nready" in (self._cluster / "postmaster.pid").read_text()

    def _create(self, initdb: Path, account: SystemUser) -> None:
        # Build the cluster aside and then rename it, so that an interruption leaves no partial one.
        temp_dir = self._cluster.with_suffix(".new")
        shutil.rmtree(temp_dir, ignore_errors=True)
        temp_dir.mkdir(mode=0o700)
        options = ["-U", _USER, "--auth=trust", "--encoding=UTF8", f"--locale={_LOCALE}"]
        try:
            with account.access(temp_dir) as access:
                account.run([str(initdb), "-D", access.path, *options], access.descriptors)
        except subprocess.CalledProcessError as error:
            raise SetupError(f"cannot create a database: {error.stderr}") from None
        temp_dir.rename(self._cluster)


def _find(major: int | None, account: SystemUser) -> Path:
    """Finds or installs `postgres` of that major version or, given None, any recent enough."""
    off_path = [
        path
        for install_dir in _INSTALL_DIRS
        for path in Path("/").glob(f"{install_dir}/bin/postgres")
    ]
    installed = programs.find_installed(
        [*programs.on_path("postgres"), *sorted(off_path, reverse=True)],
        account,
        lambda found: found == major if major else found >= _MIN_VERSION,
    )
    return (
        installed
        or programs.install("postgresql", major or _DOWNLOAD_VERSION, account) / "postgres"
    )
