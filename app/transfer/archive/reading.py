"""Reads an archive a line at a time, and refuses one that is broken, cut off or too new."""

import codecs
import gzip
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson
from pydantic import ValidationError

from app.transfer.archive.records import FORMAT, RECORDS, VERSION, End, Record

_GZIP_MAGIC = b"\x1f\x8b"
_HEADER = re.compile(rb'\s*\{[^{]*"format"\s*:\s*"%b"' % FORMAT.encode())
_MAX_HEADER_BYTES = 1024
_MAX_LINE_BYTES = 64 * 1024 * 1024


class BadArchive(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def is_archive(path: Path) -> bool:
    # Peeking into a pipe would take its first bytes from whoever reads it next.
    if not path.is_file():
        return False
    try:
        with closing(_lines(path, _MAX_HEADER_BYTES)) as lines:
            return bool(_HEADER.match(next(lines, (0, b""))[1]))
    except BadArchive:
        return False


def read_archive(path: Path) -> Iterator[tuple[int, Record]]:
    """Yields line numbers and records. A cut-off archive raises BadArchive only at its end."""
    with closing(_lines(path, _MAX_LINE_BYTES)) as lines:
        number, line = next(lines, (1, b""))
        _check_header(number, _parse_object(number, line))
        for count, (number, line) in enumerate(lines):
            record = _parse_record(number, line)
            if isinstance(record, End):
                if record.records != count:
                    problem = f"it counts {record.records:,} records, and the file has {count:,}"
                    raise BadArchive(number, problem)
                if surplus := next(lines, None):
                    raise BadArchive(surplus[0], "the file goes on after its `end` line")
                return
            yield number, record
    raise BadArchive(number, "the file is cut off after this line: it has no `end` line")


def _lines(path: Path, max_bytes: int) -> Generator[tuple[int, bytes], None, None]:
    number = 1
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
            while line := file.readline(max_bytes):
                if len(line) == max_bytes:
                    raise BadArchive(number, "it is too long")
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, line
                number += 1
    except (OSError, EOFError, zlib.error) as error:
        raise BadArchive(number, f"the file is cut off or unreadable: {error}") from None


def _parse_object(number: int, line: bytes) -> dict[str, Any]:
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise BadArchive(number, f"it is cut off or not JSON: {error.msg}") from None
    if not isinstance(value, dict):
        raise BadArchive(number, "it is not a JSON object")
    return value


def _check_header(number: int, header: dict[str, Any]) -> None:
    version = header.get("version")
    if header.get("format") != FORMAT or type(version) is not int or version < 1:
        raise BadArchive(number, f"it does not name the format {FORMAT} and a version")
    if version > VERSION:
        problem = f"it is of version {version}, and this Threadline reads up to {VERSION}: upgrade"
        raise BadArchive(number, problem)


def _parse_record(number: int, line: bytes) -> Record:
    name = _parse_object(number, line).get("type")
    if not isinstance(name, str) or name not in RECORDS:
        raise BadArchive(number, f"its `type` is unknown: {name!a:.60}")
    try:
        # Parse the text again: strict validation accepts a string as a time only from JSON.
        return RECORDS[name].model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        raise BadArchive(number, f"`{field}`: {message}" if field else message) from None
