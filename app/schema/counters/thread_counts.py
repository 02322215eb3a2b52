"""A thread's counters, and the inputs and payloads that record views and shares."""

import strawberry

from app.domain import limits
from app.domain.counters.records import Counts


@strawberry.type(description="A thread's counters. They lag, and stop at the largest Int.")
class ThreadCounts:
    key: str = strawberry.field(description="As it was given, or else the thread's own.")
    comments: int = strawberry.field(description="Published comments, replies included.")
    views: int = strawberry.field(description="A reader's repeats within a window count once.")
    follows: int = strawberry.field(description="How many users follow it.")
    shares: int = strawberry.field(description="A reader's repeats within a window count once.")

    @classmethod
    def of(cls, key: str, counts: Counts) -> "ThreadCounts":
        return cls(key=key, **counts._asdict())


@strawberry.input(description="What a reader has seen.")
class RecordViewInput:
    key: str = strawberry.field(description="The thread's. Its first view creates it.")
    answer_ids: list[strawberry.ID] | None = strawberry.field(
        default=None,
        description=f"Up to {limits.PAGE} of its top-level comments. The id of any other comment, "
        "or of a hidden one, is ignored.",
    )


@strawberry.type(description="The result of `recordView`.")
class RecordViewPayload:
    counted: bool = strawberry.field(
        description="Of the thread's own view. False for a repeat, and while Redis is away."
    )


@strawberry.input(description="What a reader has shared.")
class RecordShareInput:
    key: str = strawberry.field(description="The thread's. Its first share creates it.")


@strawberry.type(description="The result of `recordShare`.")
class RecordSharePayload:
    counted: bool = strawberry.field(description="False for a repeat, and while Redis is away.")
