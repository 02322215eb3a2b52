"""The named statements of sql/queries/.

Each begins with `-- name: ...`. `:name` is a bound parameter, and `{name}` is a piece of SQL that
this package supplies, such as a column list.

`/* sharded: ... */` is SQL that only a distributed database gets, mostly to tell Citus the shard.
If it names `:thread_id` in a statement that takes `:thread_ids`, that runs once for each thread.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from asyncpg import Record

from app import FILES
from app.domain.ids import CommentId

SQL_DIR = FILES / "sql"

EPOCH = "(SELECT epoch FROM event_epoch)"

_STATEMENT = re.compile(r"^-- name: (\w+)\n(?:--[^\n]*\n)*(.*?);$", re.MULTILINE | re.DOTALL)
_PARAMETER = re.compile(r"(?<!:):([a-z]\w*)")
_PIECE = re.compile(r"\{([a-z_]+)\}")
_SHARDED = re.compile(r"/\* sharded:(.*?)\*/", re.DOTALL)
_WITH_THREAD_IDS = re.compile(r"unnest\(\s*:thread_ids([^)]*)\)")

_STATEMENTS: dict[str, str] = {
    name: text
    for file in (SQL_DIR / "queries").rglob("*.sql")
    for name, text in _STATEMENT.findall(file.read_text(encoding="utf-8"))
}


class Query(NamedTuple):
    name: str
    text: str
    parameters: tuple[str, ...]
    sharded: "Query | None" = None
    # If it runs once for each thread: the arrays that have an item for each of `:thread_ids`.
    columns: tuple[str, ...] = ()

    def runs(self, given: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        """The parameters of each, in order of thread id, which is the order of locks."""
        if not self.columns:
            return [given]
        by_thread = defaultdict(list)
        for row in zip(*(given[name] for name in self.columns), strict=True):
            by_thread[row[0]].append(row)
        return [
            {**given, "thread_id": id}
            | dict(zip(self.columns, zip(*rows, strict=True), strict=True))
            for id, rows in sorted(by_thread.items())
        ]


def statement(name: str, **pieces: str) -> str:
    """As text, to be a piece of another."""
    return _PIECE.sub(lambda match: pieces[match[1]], _STATEMENTS[name])


@cache
def query(name: str, **pieces: str) -> Query:
    text = statement(name, **pieces)
    plain = _numbered(name, _SHARDED.sub("", text))
    if not _SHARDED.search(text):
        return plain
    sharded = _numbered(name, _SHARDED.sub(r"\1", text))
    if {"thread_id", "thread_ids"} <= set(sharded.parameters):
        beside = _PARAMETER.findall(" ".join(_WITH_THREAD_IDS.findall(text)))
        sharded = sharded._replace(columns=("thread_ids", *dict.fromkeys(beside)))
    return plain._replace(sharded=sharded)


def _numbered(name: str, text: str) -> Query:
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
