"""Finds what is wrong between the staged lines of an archive, each of which is valid by itself."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from app.database.pool import Transaction
from app.database.statements import Query, query, variant

_OF_COMMENT = "thread, comment"
# By type, the columns that no two records may share.
_IDENTITIES = (
    ("classifier_head", "label"),
    ("user", "provider, subject"),
    ("standing", '"user"'),
    ("topic", "slug"),
    ("thread", "first_key"),
    ("comment", "thread, number"),
    ("comment", "thread, source_id"),
    ("revision", f"{_OF_COMMENT}, revision"),
    ("brigade", "number"),
    ("brigade", f"{_OF_COMMENT}, direction, CASE WHEN status = 'open' THEN true END"),
    ("vote", f'{_OF_COMMENT}, "user"'),
    ("shadow_vote", f'{_OF_COMMENT}, "user"'),
    ("review", _OF_COMMENT),
    ("report", f'{_OF_COMMENT}, "user"'),
    ("question_topic", "thread, topic"),
    *(("follow", f'"user", {target}') for target in ("topic", "thread", "followed_user")),
    ("answer_request", 'thread, "user", requester'),
)
# How a record of each type is named by others.
_NAMES = {
    "user": ("ARRAY[provider, subject]",),
    "topic": ("slug",),
    "thread": ("first_key",),
    "comment": ("thread", "number"),
    "brigade": ("number",),
}
# The type that refers, its columns, and the type that they name.
_REFERENCES = (
    ("user", "linked_to", "user"),
    ("thread", "merged_into", "thread"),
    ("comment", "thread", "thread"),
    ("comment", "thread, parent", "comment"),
    ("comment", "author", "user"),
    ("vote", "voided_by", "brigade"),
    ("question_topic", "topic", "topic"),
    ("follow", "topic", "topic"),
    ("follow", "thread", "thread"),
    ("follow", "followed_user", "user"),
    ("follow", '"user"', "user"),
    ("answer_request", '"user"', "user"),
    ("answer_request", "requester", "user"),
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

# The type, its column that must name a question, and which of its records that holds for.
_ABOUT_QUESTIONS = (
    ("thread", "first_key", "closed_by IS NOT NULL OR merged_into IS NOT NULL"),
    ("thread", "merged_into", "merged_into IS NOT NULL"),
    ("question_topic", "thread", "true"),
    ("answer_request", "thread", "true"),
)


class ArchiveProblem(NamedTuple):
    line: int
    problem: str


async def is_used(db: Transaction, site_id: int) -> bool:
    [row] = await db.fetch(query("site_is_used"), site_id=site_id)
    return bool(row[0])


async def first_problem(db: Transaction) -> ArchiveProblem | None:
    for finding, problem in _CHECKS:
        [[line]] = await db.fetch(finding)
        if line:
            return ArchiveProblem(line, problem)
    return None


def _checks() -> Iterator[tuple[Query, str]]:
    yield query("first_repeated_key"), "the thread repeats a key"
    yield query("first_taken_key"), "the site has a thread with one of these keys already"
    for type, columns in _IDENTITIES:
        yield variant("first_repeat", type=type, columns=columns), f"it repeats an earlier {type}"
    for type, columns, target in _REFERENCES:
        name = _NAMES[target]
        # Under other names, so that the two tables' columns cannot be confused.
        parts = ", ".join(f"part_{index}" for index in range(len(name)))
        finding = variant(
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
    yield from _question_checks()


def _question_checks() -> Iterator[tuple[Query, str]]:
    for type, column, which in _ABOUT_QUESTIONS:
        finding = variant("first_without_question", type=type, column=column, which=which)
        yield finding, f"its `{to_camel(column)}` must name a question: a thread with a comment 0"
    yield query("first_titled_question"), "a question's title is in its comment 0, and not here"
    yield query("first_lost_duplicate"), "the thread that it is merged into lacks its `firstKey`"
    for type, which in (("comment", "number > 0"), ("follow", "true")):
        finding = variant("first_left_in_duplicate", type=type, which=which)
        yield finding, f"its thread is merged, so the {type} belongs to that one's `mergedInto`"
    yield query("first_surplus_acceptance"), "its question has an accepted answer already"


_CHECKS = list(_checks())
