"""A user's history for moderators, and all their data for themselves and for admins."""

from datetime import datetime

import strawberry

from app.domain.accounts.identity import NON_IMPORT_PROVIDERS
from app.domain.accounts.standing import NO_BAN, Erasure
from app.domain.comments.records import Vote
from app.domain.comments.visibility import sees_all_hidden
from app.domain.permissions import require_moderator, require_owner
from app.schema.accounts.user import Ban, User
from app.schema.comments.comment import Comment
from app.schema.comments.thread import find_comment, find_comments
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.moderation.review import Report
from app.schema.pagination import After, Connection, Size
from app.schema.questions.interests import Interests
from app.store.accounts import user_data
from app.store.moderation import reports


@strawberry.type(description="A page of comments from any threads.")
class CommentHistoryConnection(Connection[Comment]):
    pass


@strawberry.type(description="A user's vote on a comment.")
class CastVote:
    record: strawberry.Private[user_data.CastVote]
    vote: Vote = strawberry.field(description="NONE if it was withdrawn.")
    voted_at: datetime = strawberry.field(description="When it last changed.")

    @resolver("What was voted on.")
    async def comment(self, info: Info) -> Comment | None:
        return await find_comment(info, self.record.comment)


@strawberry.type(description="What a user's past comments count for.")
class AuthorRecord:
    published: int = strawberry.field(description="Those that they deleted later included.")
    removed: int = strawberry.field(description="By moderators or by the site's rules.")
    active_since: datetime = strawberry.field(description="Their first post, vote or report.")
    is_established: bool = strawberry.field(description="Whether their reports can hold a comment.")


@strawberry.type(description="What only a user and the site's admins can read of that user.")
class PersonalData:
    record: strawberry.Private[user_data.Account]
    provider: str = strawberry.field(
        description="`jwt`, `guest`, the format of an import, or `erased`."
    )
    subject: str | None = strawberry.field(description="Their id at the provider.")
    email: str | None = strawberry.field(description="From their latest token.")

    @resolver("Their votes.")
    async def votes(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[CastVote]:
        page_request = info.context.page_request("votes", first, after)
        found = await user_data.votes(info.context.db, self.record.user.id, page_request)
        items = [
            (key, CastVote(record=row, vote=row.vote, voted_at=row.voted_at)) for key, row in found
        ]
        return Connection.of(page_request, items)

    @resolver("What they follow, and their requests for answers.")
    def interests(self) -> Interests:
        return Interests(user_id=self.record.user.id)

    @resolver("The reports that they have made.")
    async def reports(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[Report]:
        page_request = info.context.page_request("own reports", first, after)
        found = await reports.by_user(info.context.db, self.record.user.id, page_request)
        return Connection.of(page_request, [(key, Report.of(report)) for key, report in found])


@strawberry.type(description="A user as they themselves, and the site's moderators, know them.")
class Account:
    stored: strawberry.Private[user_data.Account]
    user: User = strawberry.field(description="The public profile.")
    created_at: datetime = strawberry.field(description="When the server first met them.")
    is_imported: bool = strawberry.field(
        description="Whether they come from another system's file."
    )
    erasure: Erasure | None = strawberry.field(description="Null unless they have been erased.")

    @classmethod
    async def load(cls, info: Info, user_id: int) -> "Account | None":
        """Loads an account. It checks no permission, so the calling resolver must."""
        if not (stored := await info.context.subject_loaders.account.load(user_id)):
            return None
        erasure = stored.standing.erasure if stored.standing else None
        return cls(
            stored=stored,
            user=User(stored.user),
            created_at=stored.created_at,
            is_imported=stored.provider not in NON_IMPORT_PROVIDERS,
            erasure=erasure,
        )

    @resolver("The ban that is in force. Only moderators are told of a shadow ban.")
    def ban(self, info: Info) -> Ban | None:
        ban = self.stored.standing.ban if self.stored.standing else NO_BAN
        return Ban.of(ban if sees_all_hidden(info.context.viewer) else ban.as_shown_to_user)

    @resolver("For moderators. Null if the user has written nothing since signing in.")
    def record(self, info: Info) -> AuthorRecord | None:
        require_moderator(info.context.viewer)
        if not (standing := self.stored.standing):
            return None
        return AuthorRecord(
            published=standing.published,
            removed=standing.removed,
            active_since=standing.active_since,
            is_established=standing.is_established(info.context.caller.site.policy),
        )

    @resolver("Their comments in every thread, newest first. Deleted ones have no author.")
    async def comments(
        self, info: Info, first: Size = None, after: After = None
    ) -> CommentHistoryConnection:
        page_request = info.context.page_request("history", first, after)
        found = await user_data.comments(info.context.db, self.stored.user.id, page_request)
        return CommentHistoryConnection.of(page_request, await find_comments(info, found))

    @resolver("For the user and for admins. With `comments`, it is all that is stored of them.")
    def personal_data(self, info: Info) -> PersonalData | None:
        stored = self.stored
        require_owner(info.context.viewer, stored.user.id)
        return PersonalData(
            record=stored, provider=stored.provider, subject=stored.subject, email=stored.email
        )
