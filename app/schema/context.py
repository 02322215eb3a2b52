"""What the resolvers of one operation, or of one event, share."""

from collections.abc import Collection
from functools import cached_property
from typing import TypeAlias

import strawberry

from app.actions.services import Caller, Services
from app.domain.records import Comment, Thread, Vote
from app.execution.budget import Budget
from app.execution.contract import KnownVotes
from app.schema.loaders import Loaders


class Context:
    def __init__(self, services: Services, caller: Caller, known_votes: KnownVotes | None) -> None:
        self.services = services
        self.caller = caller
        self.viewer = caller.viewer
        self.budget = Budget()
        self._known_votes = known_votes

    @cached_property
    def loaders(self) -> Loaders:
        return Loaders(self.services.db, self.caller, self.budget)

    @property
    def threads_read(self) -> Collection[Thread]:
        return self.loaders.threads_read.values()

    @property
    def may_be_kept(self) -> bool:
        return not self.loaders.has_missed

    async def viewer_vote(self, comment: Comment) -> Vote:
        if self._known_votes:
            return self._known_votes(comment)
        return await self.loaders.viewer_vote.load(comment.id)

    def forget_reads(self) -> None:
        """After a write, so that its payload does not show what an earlier mutation loaded."""
        vars(self).pop("loaders", None)


Info: TypeAlias = strawberry.Info[Context, None]
