"""The types that every subject uses."""

from datetime import datetime
from enum import Enum
from typing import Annotated

import strawberry
from strawberry.schema.types.base_scalars import wrap_parser

from app.domain.identity import Role
from app.domain.records import State, Vote
from app.domain.sorts import Sort


def _parse_instant(text: str) -> datetime:
    instant = datetime.fromisoformat(text)
    if instant.tzinfo is None:
        raise ValueError("It has no offset.")
    return instant


DATE_TIME = strawberry.scalar(
    name="DateTime",
    description="An instant, in RFC 3339 with an offset.",
    serialize=datetime.isoformat,
    parse_value=wrap_parser(_parse_instant, "DateTime"),
)


def _publish(enum: type[Enum], name: str, description: str) -> None:
    strawberry.enum(enum, name=name, description=description)


_publish(
    Sort,
    "CommentSort",
    "The order of siblings. BEST: by confidence that readers like it. HOT: by score, fading with "
    "age. TOP: by score. NEW and OLD: by time. CONTROVERSIAL: by many votes, evenly split.",
)
_publish(
    State,
    "CommentState",
    "PUBLISHED: readable. PENDING: held for a moderator. DELETED: by its author. REMOVED: by a "
    "moderator. The public gets a comment in the last three as a placeholder.",
)
_publish(Vote, "Vote", "A vote on a comment. NONE withdraws one.")
_publish(Role, "Role", "What the `role` claim of the viewer's token allows.")

SortArgument = Annotated[Sort | None, strawberry.argument(description="The order of siblings.")]


@strawberry.interface(description="An object that `node` can find by its id.")
class Node:
    id: strawberry.ID = strawberry.field(description="Opaque, and the same for ever.")
