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
    # The loop repeats only if a merge moves the comment between the read and the vote.
    while True:
        target, standing = await services.db.batched(
            _read_comments_and_standings, (id, viewer.user.id)
        )
        is_shadow_banned = check_standing(viewer, standing)
        thread, comment = require_comment(caller, *target or (None, None))
        if is_author(viewer, comment):
            raise Forbidden("You cannot vote on your own comment.")
        if not is_public(comment.state, comment.shadowed):
            raise Conflict(f"This comment is {placeholder_state(comment)}, and takes no votes.")
        check_not_duplicate(thread)
        if is_shadow_banned:
            await overlays.save_vote(services.db, comment.id, viewer.user.id, vote)
            return thread, VoteResult(comment, has_overlay=True)
        weight, is_new = standing.vote_weight(policy), standing.is_new(policy)
        new_vote = NewVote(comment.id, viewer.user.id, vote, weight, is_new)
        if result := await services.db.batched(votes.cast, new_vote):
            return thread, result


async def _read_comments_and_standings(
    db: Database, requests: list[tuple[CommentId, int]]
) -> list[tuple[tuple[Thread, Comment] | None, Standing]]:
    """Reads the comment and the voter's standing for each (comment id, user id) of a batch."""
    found, voters = await asyncio.gather(
        comments.with_threads(db, {id for id, _ in requests}),
        standings.get_or_create(db, {user_id for _, user_id in requests}),
    )
    return [(found.get(id), voters[user_id]) for id, user_id in requests]
