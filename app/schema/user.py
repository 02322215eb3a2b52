import strawberry

from app.domain import identity
from app.domain.ids import user_id
from app.schema.basics import Node


@strawberry.type(description="The public profile of someone who comments.")
class User(Node):
    name: str = strawberry.field(description="Plain text: escape it before it goes into a page.")
    avatar_url: str | None = strawberry.field(description="The http(s) address of a picture.")

    def __init__(self, user: identity.User) -> None:
        self.id = strawberry.ID(user_id(user.id))
        self.name = user.name
        self.avatar_url = user.avatar_url


@strawberry.type(description="What only the signed-in reader sees. User stays public.")
class Viewer:
    user: User = strawberry.field(description="The viewer as others see them.")
    role: identity.Role = strawberry.field(description="What the viewer may do on this site.")
