"""The named statements of sql/queries/.

Each begins with `-- name: ...`. `:name` is a bound parameter, and `{name}` is a piece of SQL that
this package supplies, such as a column list.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from asyncpg import Record

from app.domain.ids import CommentId

_PACKAGE = Path(__file__).parent.parent
# The wheel carries sql/ inside the package; a checkout has it alongside.
SQL_DIR = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

_STATEMENT = re.compile(r"^-- name: (\w+)\n(?:--[^\n]*\n)*(.*?);$", re.MULTILINE | re.DOTALL)
_PARAMETER = re.compile(r"(?<!:):([a-z]\w*)")
_PIECE = re.compile(r"\{([a-z_]+)\}")

_STATEMENTS: dict[str, str] = {
    name: text
    for file in (SQL_DIR / "queries").glob("*.sql")
    for name, text in _STATEMENT.findall(file.read_text(encoding="utf-8"))
}


class Query(NamedTuple):
    name: str
    text: str
    parameters: tuple[str, ...]


@cache
def query(name: str, **pieces: str) -> Query:
    text = _PIECE.sub(lambda match: pieces[match[1]], _STATEMENTS[name])
    parameters = tuple(dict.fromkeys(_PARAMETER.findall(text)))
    numbered = _PARAMETER.sub(lambda match: f"${parameters.index(match[1]) + 1}", text)
    return Query(name, numbered, parameters)


def id_columns(ids: Collection[CommentId]) -> dict[str, list[int]]:
    return {"thread_ids": [id.thread_id for id in ids], "numbers": [id.number for id in ids]}


def comment_id_in(row: Record) -> CommentId:
    return CommentId(row["thread_id"], row["number"])


def array_literal(numbers: Iterable[int]) -> str:
    """For arrays of arrays of different lengths, which PostgreSQL takes only as text."""
    return "{" + ",".join(map(str, numbers)) + "}"
