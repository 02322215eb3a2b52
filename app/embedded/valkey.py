"""Finds and launches the embedded Valkey server, or an installed Redis."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.embedded import programs
from app.embedded.sharing import Launch
from app.embedded.system_user import SystemUser

_MIN_VERSION, _DOWNLOAD_VERSION = 7, 9


class Valkey:
    name = "valkey"
    socket_name = "valkey.sock"

    def url(self, socket_dir: Path) -> str:
        return f"unix://{socket_dir / self.socket_name}"

    @contextmanager
    def launch(self, socket_dir: Path, account: SystemUser) -> Iterator[Launch]:
        options = {
            "port": "0",
            "unixsocket": socket_dir / self.socket_name,
            "dir": socket_dir,
            "save": "",  # Nothing in it needs to survive a restart.
        }
        arguments = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
        yield Launch([str(_find(account)), *arguments])

    def has_recovered(self) -> bool:
        return True


def _find(account: SystemUser) -> Path:
    candidates = programs.on_path("valkey-server", "redis-server")
    installed = programs.find_installed(candidates, account, lambda major: major >= _MIN_VERSION)
    return (
        installed or programs.install("valkey-server", _DOWNLOAD_VERSION, account) / "valkey-server"
    )
