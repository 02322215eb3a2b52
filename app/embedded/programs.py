"""Finds a server program on this machine, or installs conda-forge's build of it."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs

from app.domain.errors import SetupError
from app.embedded.system_user import SystemUser

_MAJOR_VERSION = re.compile(r"(\d+)(?:\.\d|beta|rc)")


def on_path(*names: str) -> list[Path]:
    return [Path(found).absolute() for found in map(shutil.which, names) if found]


def find_installed(
    candidates: Iterable[Path], account: SystemUser, accepts_version: Callable[[int], bool]
) -> Path | None:
    """Returns the first candidate that the account can run, and whose major version is accepted."""
    for program in candidates:
        try:
            version = _MAJOR_VERSION.search(account.run([str(program), "--version"]))
        except (OSError, subprocess.CalledProcessError):
            continue
        if version and accepts_version(int(version[1])):
            return program
    return None


def install(package: str, major: int, account: SystemUser) -> Path:
    """Installs a package, unless it is cached already, and returns the folder of its programs."""
    # Root's own cache is out of the unprivileged account's reach.
    cache = (platformdirs.site_cache_path if account.user else platformdirs.user_cache_path)(
        "threadline"
    )
    prefix = cache / f"{package}-{major}"
    marker = prefix / ".installed"
    if not marker.exists():
        if not cache.exists():
            cache.mkdir(parents=True)
            cache.chmod(0o755)
        with (cache / "install.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not marker.exists():
                _download(f"{package} {major}.*", prefix, marker)
    return prefix / "bin"


def _download(spec: str, prefix: Path, marker: Path) -> None:
    if os.isatty(2):
        print(f"Installing {spec} from conda-forge, once...", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    installer = Path(__file__).with_name("conda.py")
    # py-rattler can crash as Python exits, so success is told by the marker, not the exit code.
    result = subprocess.run(
        [sys.executable, "-P", installer, spec, prefix, marker],
        capture_output=True,
        text=True,
        umask=0o022,
    )
    if not marker.exists():
        reason = result.stderr.strip().rpartition("\n")[2]
        raise SetupError(
            f"cannot install {spec} from conda-forge ({reason}); install it yourself, "
            "or set THREADLINE_DATABASE_URL and THREADLINE_REDIS_URL"
        )
