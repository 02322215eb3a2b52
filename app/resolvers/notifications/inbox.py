"""Root fields that read, change and subscribe to the viewer's inbox."""

from collections.abc import AsyncGenerator

import strawberry

from app.actions.notifications.notify import choose_email, mark_read
from app.domain import limits
from app.domain.ids import RecordKind, parse_record_id
from app.domain.permissions import require_viewer
from app.schema.context import Info
from app.schema.fields import private_field, resolver, subscription
from app.schema.notifications.inbox import (
    Inbox,
    MarkNotificationsReadInput,
    MarkNotificationsReadPayload,
    UpdateInboxInput,
    UpdateInboxPayload,
)


@strawberry.type
class InboxQueries:
    @private_field("Replies to the viewer, and mentions of them. Needs a token.")
    def inbox(self, info: Info) -> Inbox:
        return _inbox(info)


@strawberry.type
class InboxMutations:
    @resolver("A notification that has been read is not sent by email.")
    async def mark_notifications_read(
        self, info: Info, input: MarkNotificationsReadInput
    ) -> MarkNotificationsReadPayload:
        limits.check_length("ids", input.ids or (), limits.PAGE)
        positions = [parse_record_id(RecordKind.NOTIFICATION, "ids", id) for id in input.ids or ()]
        await mark_read(
            info.context.services, info.context.caller, None if input.ids is None else positions
        )
        return MarkNotificationsReadPayload(inbox=_inbox(info))

    @resolver("Turns the viewer's emails on or off.")
    async def update_inbox(self, info: Info, input: UpdateInboxInput) -> UpdateInboxPayload:
        await choose_email(info.context.services, info.context.caller, input.wants_email)
        return UpdateInboxPayload(inbox=_inbox(info))


@strawberry.type
class InboxSubscriptions:
    @subscription(
        "The viewer's inbox at once, and again whenever something arrives or is read.",
        graphql_type=Inbox,
    )
    def inbox_changed(self, info: Info) -> AsyncGenerator[Inbox]:
        inbox, context = _inbox(info), info.context
        return context.services.inboxes.on_change(context.caller.site.id, inbox.user_id, inbox)


def _inbox(info: Info) -> Inbox:
    return Inbox(user_id=require_viewer(info.context.viewer).user.id)
