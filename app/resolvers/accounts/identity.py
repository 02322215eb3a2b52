"""Root fields for `node`, the viewer, the current site and guest sign-in."""

from typing import Annotated

import strawberry

from app.actions.accounts.guests import sign_in_as_guest
from app.domain.comments.thread_keys import normal_key
from app.domain.ids import CommentId, NodeId, QuestionId, ThreadId, TopicId, UserId, parse_id
from app.schema.accounts.user import Ban, Site, User, Viewer
from app.schema.comments.mutations import SignInAsGuestInput, SignInAsGuestPayload
from app.schema.comments.thread import Thread, find_comment
from app.schema.context import Info, ViewerInfo
from app.schema.fields import resolver, viewer_field
from app.schema.node import Node
from app.schema.questions.question import Question
from app.schema.questions.topic import Topic


@strawberry.type
class IdentityQueries:
    @resolver("A thread, a comment, a user, a question or a topic. Null if there is none to show.")
    async def node(
        self, info: Info, id: Annotated[strawberry.ID, strawberry.argument(description="Any id.")]
    ) -> Node | None:
        return await find_node(info, parse_id("id", id))

    @viewer_field("Who is signed in. Null without a token.")
    def viewer(self, info: ViewerInfo) -> Viewer | None:
        viewer = info.context.viewer
        return (
            Viewer(user=User(viewer.user), role=viewer.role, ban=Ban.of(viewer.ban))
            if viewer
            else None
        )

    @resolver("The site that this address serves.")
    def site(self, info: Info) -> Site:
        site = info.context.caller.site
        return Site(slug=site.slug, allows_guests=site.policy.allows_guests)


@strawberry.type
class IdentityMutations:
    @resolver("Needs no token. Each call makes another guest, and is rate-limited by address.")
    async def sign_in_as_guest(self, info: Info, input: SignInAsGuestInput) -> SignInAsGuestPayload:
        context = info.context
        return SignInAsGuestPayload(
            token=await sign_in_as_guest(context.services, context.caller, input.name)
        )


async def find_node(info: Info, id: NodeId) -> Node | None:
    match id:
        case CommentId():
            return await find_comment(info, id)
        case ThreadId(site_id, key) if site_id == info.context.caller.site.id:
            return await Thread.load(info, normal_key(key, "id"))
        case UserId(number):
            return await User.load(info, number)
        case QuestionId(thread_id):
            return await Question.load(info, thread_id)
        case TopicId(number):
            return await Topic.load(info, number)
    return None
