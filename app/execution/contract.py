"""What execution needs from the schema that it is handed."""

from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from dataclasses import dataclass
from typing import Protocol

from graphql import GraphQLField
from strawberry.types.field import StrawberryField

from app.domain.accounts.caller import Caller
from app.domain.comments.records import Comment, Thread, Vote
from app.domain.events import Event, LogPosition
from app.execution.budget import Budget
from app.realtime.hub import Hub, LogId

# Metadata of a field whose value depends on who asks. All others are the same for the public.
VIEWER_FIELD = {"viewer": True}
# Of a field that is run for each caller, so that no answer with it is shared or kept.
PRIVATE_FIELD = {"private": True}

KnownVotes = Callable[[Comment], Vote]


class Context(Protocol):
    budget: Budget

    @property
    def threads_read(self) -> Collection[Thread]:
        """Each as it was before any of its comments was read."""

    @property
    def is_cacheable(self) -> bool:
        """Whether those threads' events tell of every change to what was read."""


# Given the viewer's votes, the context does not look them up.
MakeContext = Callable[[Caller, KnownVotes | None], Context]


@dataclass(frozen=True)
class EventSource:
    """What a subscription's resolver returns: which events, and how to show each."""

    hub: Hub
    key: LogId
    after: LogPosition | None
    show: Callable[[Event], object]

    async def __aiter__(self) -> AsyncGenerator[object]:
        async with aclosing(self.hub.events(self.key, self.after)) as events:
            async for event in events:
                yield self.show(event)


def definition_of(field: GraphQLField) -> StrawberryField | None:
    """None for the fields of introspection."""
    return field.extensions.get("strawberry-definition")


def is_viewer_field(field: GraphQLField) -> bool:
    definition = definition_of(field)
    return definition is not None and definition.metadata == VIEWER_FIELD


def comment_of(source: object) -> Comment | None:
    """The comment that an object shows.

    Its viewer fields must be alike for all viewers of one standing and one vote, except its author.
    """
    record = getattr(source, "record", None)
    return record if isinstance(record, Comment) else None
