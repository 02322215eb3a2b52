"""Output files that hold private data, and that nobody must mistake for whole when they are not."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from app.domain.errors import SetupError


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Has mode 600, and takes its name only once the block has ended well."""
    # Renaming would replace a device or a pipe, and not write to it.
    if path.exists() and not path.is_file():
        raise SetupError(f"cannot write {path}: it is not a regular file")
    target = path.resolve()
    with writing_to(path):
        descriptor, draft = tempfile.mkstemp(".partial", ".threadline-", target.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)


@contextmanager
def writing_to(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"cannot write {name}: {error.strerror or error}") from None
