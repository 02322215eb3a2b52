"""Writes output files that hold private data, and that must never be left half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from app.domain.errors import SetupError


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """Writes a file with mode 600, which takes its name only if the block succeeds."""
    # Renaming would replace a device or a pipe, and not write to it.
    if path.exists() and not path.is_file():
        raise SetupError(f"cannot write {path}: it is not a regular file")
    target = path.resolve()
    with reporting_write_errors(path):
        descriptor, temp_path = tempfile.mkstemp(".partial", ".threadline-", target.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file)
            Path(temp_path).replace(target)
        finally:
            Path(temp_path).unlink(missing_ok=True)


@contextmanager
def reporting_write_errors(name: object) -> Iterator[None]:
    """Turns an OSError in the block into a SetupError that names the output."""
    try:
        yield
    except OSError as error:
        raise SetupError(f"cannot write {name}: {error.strerror or error}") from None
