"""What the resolvers of one operation, or of one event, share."""

from typing import TypeAlias

import strawberry

from app.actions.services import Caller, Services
from app.execution.budget import Budget
from app.schema.loaders import Loaders


class Context:
    def __init__(self, services: Services, caller: Caller) -> None:
        self.services = services
        self.caller = caller
        self.viewer = caller.viewer
        self.budget = Budget()
        self.loaders = Loaders(services.db, caller, self.budget)

    def forget_reads(self) -> None:
        """After a write, so that its payload does not show what an earlier mutation loaded."""
        self.loaders = Loaders(self.services.db, self.caller, self.budget)


Info: TypeAlias = strawberry.Info[Context, None]
