"""Declares a fact about a viewer, such as their vote on a comment or whether they follow a user.

A cached response is shared by all viewers, and each one's facts are filled in afterwards. So a fact
needs no event, and its reader stays on the fast path. CONTRIBUTING.md has the recipe.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from app.database.pool import Session

# What a fact is about, such as a comment's id.
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value", bound=Hashable)

# Takes user ids and keys. Gives (user id, key, value) wherever the value is not the default.
ReadFact = Callable[
    [Session, Collection[int], Collection[Key]], Awaitable[Iterable[tuple[int, Key, Value]]]
]


@dataclass(frozen=True, eq=False)
class ViewerFact(Generic[Key, Value]):
    read: ReadFact[Key, Value]
    # Also the value for a reader who is not signed in.
    default: Value

    async def by_user(
        self, db: Session, user_ids: Collection[int], keys: Collection[Key]
    ) -> Mapping[int, dict[Key, Value]]:
        """Each user's values that differ from the default, in one statement."""
        found: dict[int, dict[Key, Value]] = defaultdict(dict)
        for user_id, key, value in await self.read(db, user_ids, keys):
            found[user_id][key] = value
        return found


def viewer_fact(*, default: Value) -> Callable[[ReadFact[Key, Value]], ViewerFact[Key, Value]]:
    """Turns a store function that reads the fact for many users and keys into its declaration."""
    return lambda read: ViewerFact(read, default)
