"""Numbers, places and lists new comments. In arrays, because one thread can bring a million."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from app.domain.comments.listing import ListingNode
from app.domain.comments.paths import LAST_NUMBER, TOP, TreePosition, position_of, position_under
from app.domain.comments.records import Thread
from app.domain.errors import Locked

NOWHERE = -1


class ParentLink(NamedTuple):
    """A new comment. Comments and threads are named by their positions in their lists."""

    thread: int
    is_public: bool
    is_reply: bool
    # Where its parent is among the new comments, or else its path if it is stored.
    parent: int
    stored_parent_path: str | None


class BulkPlacement:
    """Numbers follow the order of the links, except that no reply comes before its parent."""

    def __init__(self, threads: Sequence[Thread], links: Iterable[ParentLink]) -> None:
        self._threads = threads
        # By thread: what its counts gain, and the new comments right below stored ones.
        self.added = [0] * len(threads)
        self.public = [0] * len(threads)
        self.top_level = [0] * len(threads)
        self.grafts: dict[int, list[ListingNode]] = {}
        self.orphans = self.too_deep = 0

        self._thread, self._parent, self._is_public = array("i"), array("i"), bytearray()
        # A comment's parent's path until it is placed, and its own from then on.
        self._paths: list[str] = []
        for link in links:
            self._thread.append(link.thread)
            self._parent.append(link.parent)
            self._is_public.append(link.is_public)
            self._paths.append(link.stored_parent_path or "")
            self.orphans += link.is_reply and link.parent == NOWHERE and not self._paths[-1]
        self._numbers = array("i", [0]) * len(self._paths)
        self._reply_counts = array("i", [0]) * len(self._paths)

        order = array("i", self._parents_first())
        for position in order:
            self._place(position)
        for position in reversed(order):
            self._list(position)

    def __len__(self) -> int:
        return len(self._paths)

    def at(self, position: int) -> tuple[Thread, TreePosition, ListingNode]:
        place = position_of(self._paths[position])
        is_public, replies = bool(self._is_public[position]), self._reply_counts[position]
        listed = is_public or replies > 0
        branch = ListingNode(
            self._numbers[position], place.parent, place.path, is_public, listed, replies
        )
        return self._threads[self._thread[position]], place, branch

    def _parents_first(self) -> Iterator[int]:
        seen = bytearray(len(self))
        for position in range(len(self)):
            chain = []
            while position != NOWHERE and not seen[position]:
                seen[position] = True
                chain.append(position)
                position = self._parent[position]
            yield from reversed(chain)

    def _place(self, position: int) -> None:
        thread, parent = self._thread[position], self._parent[position]
        self.added[thread] += 1
        number = self._threads[thread].last_number + self.added[thread]
        if number > LAST_NUMBER:
            raise Locked(f"A thread holds at most {LAST_NUMBER:,} comments.")
        if parent != NOWHERE and not self._numbers[parent]:  # A cycle, which is cut here.
            parent = NOWHERE
            self.orphans += 1
        parent_path = self._paths[position if parent == NOWHERE else parent]
        path = position_under(parent_path, number).path
        if len(path) == len(parent_path):
            self.too_deep += 1
            parent = NOWHERE if parent == NOWHERE else self._parent[parent]
        self._parent[position] = parent
        self._paths[position] = path
        self._numbers[position] = number

    def _list(self, position: int) -> None:
        """The rule of `relist`, which needs an object for each comment. Replies go first."""
        thread, parent = self._thread[position], self._parent[position]
        self.public[thread] += self._is_public[position]
        if not (self._is_public[position] or self._reply_counts[position]):
            return
        if parent != NOWHERE:
            self._reply_counts[parent] += 1
            return
        branch = self.at(position)[2]
        if branch.parent == TOP:
            self.top_level[thread] += 1
        else:
            branch.listed = False
            self.grafts.setdefault(thread, []).append(branch)
