"""Casting a vote. The flush adds it to the comment's counts within a second."""

from app.access.rate_limits import Activity
from app.actions.services import Caller, Services
from app.actions.write import find_comment
from app.domain.errors import Conflict, Forbidden
from app.domain.ids import CommentId
from app.domain.permissions import can_vote, signed_in
from app.domain.records import Comment, Thread, Vote
from app.domain.visibility import is_author
from app.store import threads, votes


async def vote_comment(
    services: Services, caller: Caller, id: CommentId, vote: Vote
) -> tuple[Thread, Comment]:
    """Returns the comment with counts that already include the vote."""
    viewer = signed_in(caller.viewer)
    await services.rate_limits.spend(viewer, Activity.VOTE)
    stored = (await threads.by_id(services.db, [id.thread_id])).get(id.thread_id)
    thread, comment = await find_comment(services.db, caller, stored, id)
    if is_author(viewer, comment):
        raise Forbidden("You cannot vote on your own comment.")
    if not can_vote(viewer, comment):
        raise Conflict(f"This comment is {comment.state}, and takes no votes.")
    return thread, await votes.cast(services.db, id, viewer.user.id, vote)
