"""Threadline: a GraphQL server for nested, voted comments that update live."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# Where sql/ and clients/ are: the wheel carries them inside the package, and a checkout beside it.
FILES = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent
