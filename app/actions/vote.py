"""Casting a vote. The flush adds it to the comment's counts within a second."""

from app.access.rate_limits import Activity
from app.actions.services import Caller, Services
from app.actions.write import found_by
from app.domain.errors import Conflict, Forbidden
from app.domain.ids import CommentId
from app.domain.permissions import can_vote, signed_in
from app.domain.records import Comment, Thread, Vote
from app.domain.visibility import is_author
from app.store import comments, threads, votes
from app.store.database import Session


async def vote_comment(
    services: Services, caller: Caller, id: CommentId, vote: Vote
) -> tuple[Thread, Comment]:
    """Returns the comment with counts that already include the vote."""
    viewer = signed_in(caller.viewer)
    await services.rate_limits.spend(viewer, Activity.VOTE)
    thread, comment = found_by(caller, *await services.db.together(_read_targets, id))
    if is_author(viewer, comment):
        raise Forbidden("You cannot vote on your own comment.")
    if not can_vote(viewer, comment):
        raise Conflict(f"This comment is {comment.state}, and takes no votes.")
    return thread, await services.db.together(votes.cast, votes.Ballot(id, viewer.user.id, vote))


async def _read_targets(
    db: Session, ids: list[CommentId]
) -> list[tuple[Thread | None, Comment | None]]:
    their_threads = await threads.by_id(db, {id.thread_id for id in ids})
    found = await comments.by_id(db, set(ids))
    return [(their_threads.get(id.thread_id), found.get(id)) for id in ids]
