"""Casting a vote. The flush adds it to the comment's counts within a second."""

import asyncio

from app.access.rate_limits import LimitedAction
from app.actions.write import require_comment
from app.database.pool import Database
from app.domain.accounts.caller import Caller
from app.domain.accounts.standing import Standing
from app.domain.comments.records import Comment, Thread, Vote
from app.domain.comments.visibility import is_author, is_public, placeholder_state
from app.domain.errors import Conflict, Forbidden
from app.domain.ids import CommentId
from app.domain.permissions import check_not_duplicate, check_standing, require_viewer
from app.services import Services
from app.store.accounts import standings
from app.store.comments import comments, overlays, votes
from app.store.comments.votes import NewVote, VoteResult


async def vote_comment(
    services: Services, caller: Caller, id: CommentId, vote: Vote
) -> tuple[Thread, VoteResult]:
    viewer, policy = require_viewer(caller.viewer), caller.site.policy
    await services.rate_limits.hit(caller.rate_limit_key, LimitedAction.VOTE)
    # Again only if a merge moves the comment meanwhile.
    while True:
        target, standing = await services.db.batched(_read, (id, viewer.user.id))
        is_in_shadow = check_standing(viewer, standing)
        thread, comment = require_comment(caller, *target or (None, None))
        if is_author(viewer, comment):
            raise Forbidden("You cannot vote on your own comment.")
        if not is_public(comment.state, comment.shadowed):
            raise Conflict(f"This comment is {placeholder_state(comment)}, and takes no votes.")
        check_not_duplicate(thread)
        if is_in_shadow:
            await overlays.save_vote(services.db, comment.id, viewer.user.id, vote)
            return thread, VoteResult(comment, has_overlay=True)
        weight, is_new = standing.vote_weight(policy), standing.is_new(policy)
        ballot = NewVote(comment.id, viewer.user.id, vote, weight, is_new)
        if voted := await services.db.batched(votes.cast, ballot):
            return thread, voted


async def _read(
    db: Database, asked: list[tuple[CommentId, int]]
) -> list[tuple[tuple[Thread, Comment] | None, Standing]]:
    found, voters = await asyncio.gather(
        comments.with_threads(db, {id for id, _ in asked}),
        standings.of_writers(db, {user_id for _, user_id in asked}),
    )
    return [(found.get(id), voters[user_id]) for id, user_id in asked]
