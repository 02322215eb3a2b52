"""The dataloaders of one operation: each turns the lookups of a whole level into one statement."""

from collections.abc import Iterable
from itertools import chain, islice

from strawberry.dataloader import DataLoader

from app.actions.services import Caller
from app.domain.identity import User
from app.domain.ids import CommentId
from app.domain.pages import Page, Slice
from app.domain.records import Comment, Thread, Vote
from app.domain.visibility import can_find
from app.execution.budget import Budget
from app.store import comments, pages, threads, users, votes
from app.store.database import Session


class Loaders:
    def __init__(self, db: Session, caller: Caller, budget: Budget) -> None:
        self._db = db
        self._site_id = caller.site.id
        self._viewer = caller.viewer
        self._budget = budget
        self.threads_read: dict[bytes, Thread] = {}
        # Whether an id named a thread or a user that is not there. No event tells when it comes.
        self.has_missed = False
        self._comments: dict[tuple[int, int], Comment] = {}

        self.thread_by_key = DataLoader(self._load_threads_by_key)
        self.thread_by_id = DataLoader(self._load_threads_by_id)
        self._comment = DataLoader(self._load_comments)
        self._pages = DataLoader(self._load_pages)
        self.user = DataLoader(self._load_users)
        self.viewer_vote = DataLoader(self._load_viewer_votes)

    # A query can ask for the same rows again and again, so they cost something each time.
    async def pages(self, *slices: Slice) -> list[Page]:
        loaded = await self._pages.load(slices)
        self._budget.spend_comments(sum(len(page.comments) for page in loaded))
        return loaded

    async def comments(self, ids: list[CommentId]) -> list[Comment]:
        """Those that the viewer can find."""
        self._budget.spend_comments(len(ids))
        return list(filter(None, await self._comment.load_many(ids)))

    async def _load_threads_by_key(self, keys: list[str]) -> list[Thread]:
        found = await threads.by_key(self._db, [(self._site_id, key) for key in keys])
        return [self._first_reading(thread) for thread in found]

    async def _load_threads_by_id(self, ids: list[int]) -> list[Thread | None]:
        found = {
            id: self._first_reading(thread)
            for id, thread in (await threads.by_id(self._db, ids)).items()
            if thread.site_id == self._site_id
        }
        self.has_missed |= len(found) < len(ids)
        return [found.get(id) for id in ids]

    def _first_reading(self, thread: Thread) -> Thread:
        """Comments are read only after their thread, so this `eventCursor` is older than all."""
        return self.threads_read.setdefault(thread.digest, thread)

    async def _load_comments(self, ids: list[CommentId]) -> list[Comment | None]:
        if unread := [id for id in ids if id not in self._comments]:
            self._budget.spend_rows(len(unread))
            self._remember((await comments.by_id(self._db, unread)).values())
        return [
            comment if comment and can_find(self._viewer, comment) else None
            for comment in map(self._comments.get, ids)
        ]

    async def _load_pages(self, levels: list[tuple[Slice, ...]]) -> list[list[Page]]:
        budget, slices = self._budget, list(chain(*levels))
        loaded = await pages.read(self._db, slices, max(budget.rows_left, 0), budget.spend_rows)
        self._remember(comment for page in loaded for comment in page.comments)
        in_order = iter(loaded)
        return [list(islice(in_order, len(level))) for level in levels]

    def _remember(self, loaded: Iterable[Comment]) -> None:
        self._comments |= {(comment.thread_id, comment.number): comment for comment in loaded}

    async def _load_users(self, ids: list[int]) -> list[User | None]:
        found = await users.by_id(self._db, self._site_id, ids)
        self.has_missed |= len(found) < len(ids)
        return [found.get(id) for id in ids]

    async def _load_viewer_votes(self, ids: list[CommentId]) -> list[Vote]:
        cast = await votes.of_user(self._db, self._viewer.user.id, ids) if self._viewer else {}
        return [cast.get(id, Vote.NONE) for id in ids]
