"""The dataloaders of one operation: each turns the lookups of a whole level into one statement."""

import asyncio
from collections.abc import Iterable
from functools import partial
from itertools import chain, compress, islice
from typing import Any

from strawberry.dataloader import DataLoader

from app.database.replicas import Reader
from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import User
from app.domain.comments.overlay import Overlay
from app.domain.comments.records import Comment, Thread
from app.domain.comments.siblings import SiblingPage, SiblingPageRequest
from app.domain.comments.visibility import can_find
from app.domain.events import LogKey
from app.domain.ids import CommentId
from app.execution.budget import Budget
from app.store.accounts import users
from app.store.comments import comments, overlays, siblings, threads, votes
from app.store.viewer_facts import Key, Value, ViewerFact
from app.store.viewer_state import AnyFact


class Loaders:
    def __init__(self, db: Reader, caller: Caller, budget: Budget) -> None:
        self._db = db
        self._site_id = caller.site.id
        self._viewer = caller.viewer
        self._budget = budget
        self.threads_read: dict[bytes, Thread] = {}
        # No event tells when a missing thread comes, or when a user is erased.
        self.has_untracked_reads = False
        self._overlays: dict[int, Overlay] = {}
        self._comments: dict[tuple[int, int], Comment] = {}

        self.thread_by_key = DataLoader(self._load_threads_by_key)
        self.thread_by_id = DataLoader(self._load_threads_by_id)
        self._comment = DataLoader(self._load_comments)
        self._pages = DataLoader(self._load_pages)
        self.user = DataLoader(self._load_users)
        self._facts: dict[AnyFact, DataLoader[Any, Any]] = {}

    # A query can ask for the same rows again and again, so they cost something each time.
    async def pages(self, *slices: SiblingPageRequest) -> list[SiblingPage]:
        loaded = await self._pages.load(slices)
        self._budget.spend_comments(sum(len(page.comments) for page in loaded))
        return loaded

    async def comments(self, ids: list[CommentId]) -> list[Comment]:
        """Those that the viewer can find."""
        self._budget.spend_comments(len(ids))
        return list(filter(None, await self._comment.load_many(ids)))

    async def register_threads(self, found: list[Thread]) -> list[Thread]:
        """Gives threads as the viewer sees them, and as they were first read.

        Comments are read only after their thread, so its `eventCursor` is older than all of them.
        """
        in_use = [thread for thread in found if thread.is_question or not thread.merged_into]
        if self._viewer:
            unread = [thread.id for thread in in_use if thread.digest not in self.threads_read]
            await self._load_overlays(self._viewer.user.id, list(filter(None, unread)))
        for thread in in_use:
            overlay = self._overlays.get(thread.id)
            self.threads_read.setdefault(
                thread.digest, overlay.over_thread(thread) if overlay else thread
            )
        return [self.threads_read.get(thread.digest, thread) for thread in found]

    def viewer_fact(self, fact: ViewerFact[Key, Value]) -> DataLoader[Key, Value]:
        """The fact's loader. A template needs none, as it is filled from the viewer's state."""
        if fact not in self._facts:
            self._facts[fact] = DataLoader(partial(self._load_fact, fact))
        return self._facts[fact]

    def as_seen(self, comment: Comment) -> Comment:
        overlay = self._overlays.get(comment.thread_id)
        return overlay.over(comment) if overlay else comment

    async def _load_overlays(self, user_id: int, thread_ids: list[int]) -> None:
        asking = [self._db.batched(overlays.exist, (id, user_id)) for id in thread_ids]
        if overlaid := list(compress(thread_ids, await asyncio.gather(*asking))):
            self._overlays = await overlays.read(self._db, user_id, set(overlaid)) | self._overlays

    async def _load_threads_by_key(self, keys: list[LogKey]) -> list[Thread]:
        return await self.register_threads(
            await threads.by_key(self._db, [(self._site_id, key) for key in keys])
        )

    async def _load_threads_by_id(self, ids: list[int]) -> list[Thread | None]:
        stored = (await threads.by_id(self._db, ids)).values()
        of_site = await self.register_threads(
            [thread for thread in stored if thread.site_id == self._site_id]
        )
        found = {thread.id: thread for thread in of_site}
        self.has_untracked_reads |= len(found) < len(ids)
        return [found.get(id) for id in ids]

    async def _load_comments(self, ids: list[CommentId]) -> list[Comment | None]:
        if unread := [id for id in ids if id not in self._comments]:
            self._budget.spend_rows(len(unread))
            self._remember(map(self.as_seen, (await comments.by_id(self._db, unread)).values()))
        return [
            comment if comment and can_find(self._viewer, comment) else None
            for comment in map(self._comments.get, ids)
        ]

    async def _load_pages(
        self, levels: list[tuple[SiblingPageRequest, ...]]
    ) -> list[list[SiblingPage]]:
        budget, slices = self._budget, list(chain(*levels))
        loaded = await siblings.read(
            self._db, slices, max(budget.rows_left, 0), budget.spend_rows, self._overlays
        )
        self._remember(comment for page in loaded for comment in page.comments)
        in_order = iter(loaded)
        return [list(islice(in_order, len(level))) for level in levels]

    def _remember(self, loaded: Iterable[Comment]) -> None:
        self._comments |= {(comment.thread_id, comment.number): comment for comment in loaded}

    async def _load_users(self, ids: list[int]) -> list[User | None]:
        found = await users.by_id(self._db, self._site_id, ids)
        self.has_untracked_reads = True
        return [found.get(id) for id in ids]

    async def _load_fact(self, fact: AnyFact, keys: list[Any]) -> list[Any]:
        found = {}
        if viewer := self._viewer:
            found = (await fact.by_user(self._db, [viewer.user.id], keys)).get(viewer.user.id, {})
        if fact is votes.viewer_vote:
            for thread_id, overlay in self._overlays.items():
                found |= {(thread_id, n): shadow.vote for n, shadow in overlay.votes.items()}
        return [found.get(key, fact.default) for key in keys]
