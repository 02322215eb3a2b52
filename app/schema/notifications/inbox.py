"""The Inbox and Notification types, and the inputs and payloads of their mutations."""

import strawberry

from app.domain import limits
from app.domain.ids import RecordKind, record_id
from app.domain.notifications import records
from app.domain.notifications.records import NotificationKind
from app.schema.comments.comment import Comment
from app.schema.comments.thread import get_comment
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.pagination import After, Connection, Size
from app.store.notifications import mail, notifications


@strawberry.type(
    description="A reply or an answer to the viewer, a mention, or a question for them."
)
class Notification:
    record: strawberry.Private[records.Notification]
    id: strawberry.ID = strawberry.field(description="For `markNotificationsRead`.")
    kind: NotificationKind = strawberry.field(description="REPLY if it does both.")
    is_read: bool = strawberry.field(description="Whether it has been marked.")

    @classmethod
    def of(cls, record: records.Notification) -> "Notification":
        id = strawberry.ID(record_id(RecordKind.NOTIFICATION, record.turn))
        return cls(record=record, id=id, kind=record.kind, is_read=record.is_read)

    @resolver("The comment as it is now.")
    async def comment(self, info: Info) -> Comment:
        return await get_comment(info, self.record.comment)


@strawberry.type(description="The viewer's notifications. It leaves out comments that are hidden.")
class Inbox:
    user_id: strawberry.Private[int]

    @resolver(f"Counted up to {limits.UNREAD_COUNT:,}.")
    async def unread_count(self, info: Info) -> int:
        return await notifications.count_unread(info.context.db, self.user_id)

    @resolver("Newest first.")
    async def notifications(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[Notification]:
        page_request = info.context.page_request("inbox", first, after)
        found = await notifications.of_user(info.context.db, self.user_id, page_request)
        return Connection.of(
            page_request, [(key, Notification.of(record)) for key, record in found]
        )

    @resolver("Null if the server sends no email, or the viewer's token has no address.")
    async def wants_email(self, info: Info) -> bool | None:
        services, viewer = info.context.services, info.context.viewer
        can_get_email = (
            services.settings.smtp_url and viewer and viewer.claims and viewer.claims.email
        )
        return await mail.is_wanted(services.db, self.user_id) if can_get_email else None


@strawberry.input(description="Notifications to mark.")
class MarkNotificationsReadInput:
    ids: list[strawberry.ID] | None = strawberry.field(
        default=None, description=f"At most {limits.PAGE}. Null marks all."
    )


@strawberry.type(description="The result of `markNotificationsRead`.")
class MarkNotificationsReadPayload:
    inbox: Inbox = strawberry.field(description="The inbox as it is now.")


@strawberry.input(description="The viewer's choice about email.")
class UpdateInboxInput:
    wants_email: bool = strawberry.field(description="It covers a moderator's notices too.")


@strawberry.type(description="The result of `updateInbox`.")
class UpdateInboxPayload:
    inbox: Inbox = strawberry.field(description="The inbox as it is now.")
