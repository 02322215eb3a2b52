"""Finds what is wrong between the staged lines of an archive, each of which is valid by itself."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from app.store.database import Transaction
from app.store.queries import Query, query

_OF_COMMENT = "thread, comment"
# By type, the columns that no two records may share.
_IDENTITIES = (
    ("classifier_head", "label"),
    ("user", "provider, subject"),
    ("standing", '"user"'),
    ("comment", "thread, number"),
    ("comment", "thread, source_id"),
    ("revision", f"{_OF_COMMENT}, revision"),
    ("brigade", "number"),
    ("brigade", f"{_OF_COMMENT}, direction, CASE WHEN status = 'open' THEN true END"),
    ("vote", f'{_OF_COMMENT}, "user"'),
    ("shadow_vote", f'{_OF_COMMENT}, "user"'),
    ("review", _OF_COMMENT),
    ("report", f'{_OF_COMMENT}, "user"'),
)
# How a record of each type is named by others.
_NAMES = {
    "user": ("ARRAY[provider, subject]",),
    "thread": ("first_key",),
    "comment": ("thread", "number"),
    "brigade": ("number",),
}
# The type that refers, its columns, and the type that they name.
_REFERENCES = (
    ("user", "linked_to", "user"),
    ("comment", "thread", "thread"),
    ("comment", "thread, parent", "comment"),
    ("comment", "author", "user"),
    ("vote", "voided_by", "brigade"),
    ("audit_entry", "actor", "user"),
    ("audit_entry", "thread", "thread"),
    *(
        (type, '"user"', "user")
        for type in ("standing", "vote", "shadow_vote", "report", "audit_entry")
    ),
    *(
        (type, _OF_COMMENT, "comment")
        for type in (
            "revision",
            "brigade",
            "vote",
            "shadow_vote",
            "review",
            "report",
            "audit_entry",
        )
    ),
)


class Flaw(NamedTuple):
    line: int
    problem: str


async def is_used(db: Transaction, site_id: int) -> bool:
    [row] = await db.fetch(query("site_is_used"), site_id=site_id)
    return bool(row[0])


async def first_flaw(db: Transaction) -> Flaw | None:
    for finding, problem in _checks():
        [[line]] = await db.fetch(finding)
        if line:
            return Flaw(line, problem)
    return None


def _checks() -> Iterator[tuple[Query, str]]:
    yield query("first_repeated_key"), "the thread repeats a key"
    yield query("first_taken_key"), "the site has a thread with one of these keys already"
    for type, columns in _IDENTITIES:
        yield query("first_repeat", type=type, columns=columns), f"it repeats an earlier {type}"
    for type, columns, target in _REFERENCES:
        name = _NAMES[target]
        # Under other names, so that the two tables' columns cannot be confused.
        parts = ", ".join(f"part_{index}" for index in range(len(name)))
        finding = query(
            "first_dangling",
            type=type,
            columns=columns,
            target=target,
            its_name=", ".join(name),
            parts=parts,
        )
        field = columns.rpartition(" ")[2].strip('"')
        yield finding, f"its `{to_camel(field)}` names a {target} that is not in the file"
    yield query("first_impossible_revision"), "its comment is deleted, or has no later revision"
