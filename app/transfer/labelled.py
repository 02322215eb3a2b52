"""Reads labelled comments from a CSV file, to train the classifier on."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from app.domain.moderation.training_examples import Example
from app.domain.text import is_blank

_LABELS_BY_COLUMN = {"toxic": "toxicity", "spam": "spam"}
_COLUMNS = ("text", "source", *_LABELS_BY_COLUMN)
_DELIMITERS = ",;\t|"
_BOOLEANS = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "yes", "y"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "no", "n"), False),
}
# Spreadsheets put a title, or `sep=;`, above the header.
_MAX_HEADER_LINE = 10


def read_labelled(path: Path) -> dict[str, list[Example]]:
    """Returns examples by label, for the labels in use. Raises ValueError, naming the line."""
    lines = io.StringIO(_decoded(path.read_bytes()), newline=None).readlines()
    header_line, delimiter, header = _find_header(lines)
    examples: dict[str, list[Example]] = {}
    for line, cells in _rows(lines, header_line, delimiter):
        if any(cells[len(header) :]):
            raise ValueError(
                f"line {line}: more cells than the header has."
                f" Put quotes around a text that contains {delimiter!r}"
            )
        row = dict(zip(header, cells, strict=False))
        if not row.keys() & _LABELS_BY_COLUMN.keys():
            raise ValueError(f"line {line}: the row ends before its label")
        if is_blank(row.get("text", "")):
            raise ValueError(f"line {line}: `text` is empty")
        for column, label in _LABELS_BY_COLUMN.items():
            if value := row.get(column):
                if value.lower() not in _BOOLEANS:
                    raise ValueError(f"line {line}: `{column}` is {value[:40]!r}, not 1 or 0")
                example = Example(row["text"], _BOOLEANS[value.lower()], row.get("source", ""))
                examples.setdefault(label, []).append(example)
    if not examples:
        raise ValueError(f"no labelled rows after the header on line {header_line}")
    return examples


def _decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f'line {line}: not UTF-8. Save the file as "CSV UTF-8"') from None


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Returns the header's line number, its delimiter and its column names."""
    for line, text in enumerate(lines[:_MAX_HEADER_LINE], 1):
        for delimiter in _DELIMITERS:
            try:
                cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            names = [cell.strip().lower() for cell in cells]
            if "text" in names and _LABELS_BY_COLUMN.keys() & names:
                if repeated := [name for name in _COLUMNS if names.count(name) > 1]:
                    raise ValueError(f"line {line}: there are two `{repeated[0]}` columns")
                return line, delimiter, names
    raise ValueError("line 1: expected a header with a `text` column, and `toxic` or `spam`")


def _rows(lines: list[str], header_line: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yields the rows that are not blank, each with the line that it starts on."""
    # Parse strictly, or an unclosed quote would swallow the rows after it.
    reader = csv.reader(
        lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = header_line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: not valid CSV, check its quotes: {error}") from None
