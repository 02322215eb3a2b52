"""Writes a site as an archive, from one snapshot and a batch at a time."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import orjson
from pydantic.alias_generators import to_camel

from app.database.pool import Database
from app.store.accounts import sites
from app.store.transfer import archive_export
from app.transfer.archive.records import CONTENT, FORMAT, VERSION, SitePolicy, fields_of

_JSON_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z | orjson.OPT_NAIVE_UTC


async def export_site(db: Database, slug: str, write: Callable[[bytes], object]) -> Counter[str]:
    """Writes the archive through `write`, and returns how many records it wrote of each type."""
    written = Counter(policy=1)
    async with db.snapshot() as snapshot:
        site = await sites.by_slug(snapshot, slug)
        assert site
        write(_line({"format": FORMAT, "version": VERSION}))
        write(_line({"type": "policy", "settings": SitePolicy.settings_of(site.policy)}))
        for type in CONTENT:
            names = {field: to_camel(field) for field in fields_of(type)}
            async for rows in archive_export.records(snapshot, site.id, type):
                write(b"".join(_line(_record(type, names, row)) for row in rows))
                written[type] += len(rows)
    write(_line({"type": "end", "records": written.total()}))
    return written


def _record(type: str, names: Mapping[str, str], row: archive_export.Row) -> dict[str, Any]:
    record: dict[str, Any] = {"type": type}
    record |= {name: row[field] for field, name in names.items() if row[field] is not None}
    if type == "review":
        record["signals"] = [_signal(**signal) for signal in orjson.loads(record["signals"])]
    return record


def _signal(kind: str, score: float, detail: str | None) -> dict[str, object]:
    # A score may be stored as 0 or as 0.0, and the same content must give the same line.
    return {"kind": kind, "score": float(score)} | ({} if detail is None else {"detail": detail})


def _line(record: Mapping[str, object]) -> bytes:
    return orjson.dumps(record, option=_JSON_OPTIONS)
