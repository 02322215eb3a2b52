"""The types of the review queue: reviews, with their signals and reports."""

from datetime import datetime

import strawberry

from app.domain import limits
from app.domain.ids import RecordKind, record_id
from app.domain.moderation import records
from app.domain.moderation.records import ReportReason, ReviewStatus
from app.domain.moderation.verdicts import SignalKind
from app.domain.pagination import PageRequest
from app.schema.accounts.user import User
from app.schema.comments.comment import Comment
from app.schema.comments.thread import find_comment, get_comment
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.pagination import After, Connection, Size
from app.store.moderation import reviews


@strawberry.type(description="One reason why a comment was singled out.")
class Signal:
    kind: SignalKind = strawberry.field(description="What was found.")
    score: float = strawberry.field(
        description="From 0 to 1. It is 0 for a rule that routes whatever the score."
    )
    detail: str | None = strawberry.field(
        description="Plain text, such as the phrase that matched."
    )


@strawberry.type(description="A reader's complaint about a comment.")
class Report:
    record: strawberry.Private[records.Report]
    reason: ReportReason = strawberry.field(description="The kind of complaint.")
    note: str | None = strawberry.field(description="Plain text.")
    created_at: datetime = strawberry.field(description="When it was made.")

    @classmethod
    def of(cls, record: records.Report) -> "Report":
        return cls(
            record=record, reason=record.reason, note=record.note, created_at=record.created_at
        )

    @resolver("Who made it.")
    async def reporter(self, info: Info) -> User | None:
        return await User.load(info, self.record.user_id)

    @resolver("What it is about.")
    async def comment(self, info: Info) -> Comment | None:
        return await find_comment(info, self.record.comment)


@strawberry.type(description="A comment's place in the review queue, and why it is there.")
class Review:
    record: strawberry.Private[records.Review]
    id: strawberry.ID = strawberry.field(description="The same for as long as the comment lasts.")
    status: ReviewStatus = strawberry.field(description="Whether it waits, or how it ended.")
    score: float = strawberry.field(description="The highest that any check gave, from 0 to 1.")
    signals: list[Signal] = strawberry.field(description="The reasons.")
    since: datetime = strawberry.field(description="When it began to wait, or was decided.")

    @classmethod
    def of(cls, record: records.Review) -> "Review":
        return cls(
            record=record,
            id=strawberry.ID(record_id(RecordKind.REVIEW, record.id)),
            status=record.status,
            score=record.score,
            signals=[Signal(**signal._asdict()) for signal in record.signals],
            since=record.since,
        )

    @resolver("The comment as it is now. Send its `revision` with your decision.")
    async def comment(self, info: Info) -> Comment:
        return await get_comment(info, self.record.comment)

    @resolver("Every report on the comment.")
    async def reports(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[Report]:
        page_request = PageRequest.of("reports", first, after)
        found = await info.context.subject_loaders.reports.load((self.record.comment, page_request))
        return Connection.of(page_request, [(key, Report.of(report)) for key, report in found])


@strawberry.type(description="A page of the review queue.")
class ReviewConnection(Connection[Review]):
    statuses: strawberry.Private[set[ReviewStatus]]
    event_cursor: str = strawberry.field(
        description="Pass it to `moderationEvents` to miss nothing that the page lacks."
    )

    @resolver(f"In the whole list, counted up to {limits.QUEUE_COUNT:,}.")
    async def total_count(self, info: Info) -> int:
        context = info.context
        return await reviews.count(context.db, context.caller.site.id, self.statuses)
