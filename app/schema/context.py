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
from app.domain.pagination import Stretch
from app.domain.questions.feed import Source
from app.execution.budget import Budget
from app.execution.contract import KnownVotes
from app.schema.loaders import Loaders
from app.schema.side_loaders import SideLoaders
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
    def side_loaders(self) -> SideLoaders:
        viewer_id = self.viewer.user.id if self.viewer else 0
        return SideLoaders(self.db, self.caller.site.id, viewer_id, self.budget)

    @cached_property
    def thread_counts(self) -> DataLoader[bytes, Counts]:
        """By a key's digest. It keeps nothing, so a later mutation's payload reads afresh."""
        return DataLoader(partial(self.services.counters.read, self.caller.site.epoch), cache=False)

    def stretch(self, list_name: str, first: int | None, after: str | None) -> Stretch:
        """For a list that takes a statement of its own, and so costs all that it may hold."""
        stretch = Stretch.of(list_name, first, after)
        self.budget.spend_rows(max(stretch.size, _ROWS_WORTH_A_STATEMENT))
        return stretch

    @property
    def threads_read(self) -> Collection[Thread]:
        return self.loaders.threads_read.values()

    @property
    def may_be_kept(self) -> bool:
        return not self.loaders.has_read_past_events

    async def viewer_vote(self, comment: Comment) -> Vote:
        if self._known_votes:
            return self._known_votes(comment)
        return await self.loaders.viewer_vote.load(comment.id)

    async def viewer_follows(self, source: Source) -> bool:
        return bool(self.viewer and await self.side_loaders.is_followed.load(source))

    def forget_reads(self) -> None:
        """After a write, so that its payload does not show what an earlier mutation loaded."""
        self.db = self.services.db
        vars(self).pop("loaders", None)
        vars(self).pop("side_loaders", None)


Info: TypeAlias = strawberry.Info[Context, None]
