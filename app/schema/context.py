"""What the resolvers of one operation, or of one event, share."""

from collections.abc import Collection
from functools import cached_property, partial
from typing import TypeAlias

import strawberry
from strawberry.dataloader import DataLoader

from app.database.replicas import Reader
from app.domain.accounts.caller import Caller
from app.domain.comments.records import Comment, Thread, Vote
from app.domain.counters.records import Counts
from app.domain.pagination import PageRequest
from app.domain.questions.feed import FollowTarget
from app.execution.budget import Budget
from app.execution.contract import KnownVotes
from app.schema.loaders import Loaders
from app.schema.subject_loaders import SubjectLoaders
from app.services import Services

_ROWS_WORTH_A_STATEMENT = 10


class Context:
    def __init__(self, services: Services, caller: Caller, known_votes: KnownVotes | None) -> None:
        self.services = services
        self.caller = caller
        self.viewer = caller.viewer
        self.budget = Budget()
        self._known_votes = known_votes

    @cached_property
    def db(self) -> Reader:
        return self.services.replicas.reader()

    @cached_property
    def loaders(self) -> Loaders:
        return Loaders(self.db, self.caller, self.budget)

    @cached_property
    def subject_loaders(self) -> SubjectLoaders:
        viewer_id = self.viewer.user.id if self.viewer else 0
        return SubjectLoaders(self.db, self.caller.site.id, viewer_id, self.budget)

    @cached_property
    def thread_counts(self) -> DataLoader[bytes, Counts]:
        """By a key's digest. It keeps nothing, so a later mutation's payload reads afresh."""
        return DataLoader(partial(self.services.counters.read, self.caller.site.epoch), cache=False)

    def page_request(self, list_name: str, first: int | None, after: str | None) -> PageRequest:
        """For a list that takes a statement of its own, and so costs all that it may hold."""
        page_request = PageRequest.of(list_name, first, after)
        self.budget.spend_rows(max(page_request.size, _ROWS_WORTH_A_STATEMENT))
        return page_request

    @property
    def threads_read(self) -> Collection[Thread]:
        return self.loaders.threads_read.values()

    @property
    def is_cacheable(self) -> bool:
        return not self.loaders.has_untracked_reads

    async def viewer_vote(self, comment: Comment) -> Vote:
        if self._known_votes:
            return self._known_votes(comment)
        return await self.loaders.viewer_vote.load(comment.id)

    async def viewer_follows(self, source: FollowTarget) -> bool:
        return bool(self.viewer and await self.subject_loaders.is_followed.load(source))

    def clear_loaders(self) -> None:
        """After a write, so that its payload does not show what an earlier mutation loaded."""
        self.db = self.services.db
        vars(self).pop("loaders", None)
        vars(self).pop("subject_loaders", None)


Info: TypeAlias = strawberry.Info[Context, None]
