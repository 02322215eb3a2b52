"""The User, Viewer, Ban and Site types."""

from datetime import datetime

import strawberry

from app.domain.accounts import identity, standing
from app.domain.accounts.standing import BanKind
from app.domain.ids import user_id
from app.domain.questions.feed import FollowKind, FollowTarget
from app.schema.context import Info
from app.schema.fields import fact_field
from app.schema.node import Node
from app.store.questions import follows


@strawberry.type(description="The public profile of someone who comments.")
class User(Node):
    database_id: strawberry.Private[int]
    name: str = strawberry.field(description="Plain text: escape it before it goes into a page.")
    avatar_url: str | None = strawberry.field(description="The http(s) address of a picture.")
    is_guest: bool = strawberry.field(
        description="Whether they only gave a name, which may be anybody's."
    )

    def __init__(self, user: identity.User) -> None:
        self.id = strawberry.ID(user_id(user.id))
        self.database_id = user.id
        self.name = user.name
        self.avatar_url = user.avatar_url
        self.is_guest = user.is_guest

    @fact_field("Whether the viewer follows them.", follows.viewer_follows, bool)
    def viewer_follows(self) -> FollowTarget:
        return FollowTarget(FollowKind.USER, self.database_id)

    @classmethod
    async def load(cls, info: Info, id: int | None) -> "User | None":
        user = None if id is None else await info.context.loaders.user.load(id)
        return cls(user) if user else None


@strawberry.type(description="A ban that is in force.")
class Ban:
    kind: BanKind = strawberry.field(description="BAN or SHADOW.")
    until: datetime | None = strawberry.field(description="Null: for good.")
    reason: str | None = strawberry.field(description="The moderator's words, as plain text.")

    @classmethod
    def of(cls, ban: standing.Ban) -> "Ban | None":
        return None if ban.in_force is BanKind.NONE else cls(**ban._asdict())


@strawberry.type(description="What anybody may know of a site.")
class Site:
    slug: str = strawberry.field(description="Its name in addresses.")
    allows_guests: bool = strawberry.field(description="Whether `signInAsGuest` works here.")


@strawberry.type(description="What only the signed-in reader sees. User stays public.")
class Viewer:
    user: User = strawberry.field(description="The viewer as others see them.")
    role: identity.Role = strawberry.field(description="What the viewer may do on this site.")
    ban: Ban | None = strawberry.field(description="Set while the viewer cannot write.")
