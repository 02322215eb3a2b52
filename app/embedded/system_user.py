"""The system account that runs the servers. PostgreSQL refuses root, and nothing should use it."""

import os
import pwd
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from app.domain.errors import SetupError


class FolderAccess(NamedTuple):
    """A path by which a server can reach a folder, if it inherits these descriptors."""

    path: str
    descriptors: tuple[int, ...] = ()


@dataclass(frozen=True)
class SystemUser:
    # None means the user who runs Threadline.
    user: pwd.struct_passwd | None

    @classmethod
    def unprivileged(cls, name: str) -> "SystemUser":
        """Returns the named account when running as root, and otherwise the current user."""
        if os.geteuid() != 0:
            return cls(None)
        try:
            return cls(pwd.getpwnam(name))
        except KeyError:
            raise SetupError(f"THREADLINE_SERVER_USER: there is no user {name!r}") from None

    @property
    def process_options(self) -> dict[str, Any]:
        """The arguments for `subprocess` that run a program as this account."""
        # The environment is bare, so that a stray PGPORT or PGDATA cannot redirect a server.
        options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
        if self.user:
            options |= {"user": self.user.pw_uid, "group": self.user.pw_gid, "extra_groups": []}
        return options

    def run(self, command: Sequence[str], descriptors: Sequence[int] = ()) -> str:
        result: subprocess.CompletedProcess[str] = subprocess.run(
            command,
            check=True,
            capture_output=True,
            text=True,
            pass_fds=descriptors,
            **self.process_options,
        )
        return result.stdout

    def chown(self, folder: Path) -> None:
        """Makes this account the owner of a folder and of everything in it."""
        if self.user and folder.stat().st_uid != self.user.pw_uid:
            for path in (*folder.rglob("*"), folder):
                os.lchown(path, self.user.pw_uid, self.user.pw_gid)

    @contextmanager
    def access(self, folder: Path) -> Iterator[FolderAccess]:
        """Lets the account into a folder even below a private one such as /root.

        An inherited descriptor does that without loosening the mode of any parent.
        """
        if not self.user:
            yield FolderAccess(str(folder))
            return
        self.chown(folder)
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            yield FolderAccess(f"/proc/self/fd/{descriptor}", (descriptor,))
        finally:
            os.close(descriptor)
