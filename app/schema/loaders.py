"""The dataloaders of one operation: each turns the lookups of a whole level into one statement."""

import asyncio
from collections.abc import Iterable
from functools import partial
from itertools import chain, compress, islice
from typing import Any

from strawberry.dataloader import DataLoader

from app.database.replicas import Reader
from app.domain import limits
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
    """Loads threads, comments, users and viewer facts, as the operation's caller sees them."""

    def __init__(self, db: Reader, caller: Caller, budget: Budget) -> None:
        self._db = db
        self._site_id = caller.site.id
        self._viewer = caller.viewer
        self._budget = budget
        self.threads_read: dict[bytes, Thread] = {}
        # Whether something was read that changes without an event, which rules out caching: a
        # user, who may be erased, a topic, or a thread id that does not exist yet.
        self.has_untracked_reads = False
        self._overlays: dict[int, Overlay] = {}
        self._comments: dict[tuple[int, int], Comment] = {}
        self._whole_threads: dict[int, siblings.WholeThread] = {}
        # Preloaded rows are charged to the budget only when used, so they have their own limit.
        self._preloads_left = limits.LOADED_ROWS

        self.thread_by_key = DataLoader(self._load_threads_by_key)
        self.thread_by_id = DataLoader(self._load_threads_by_id)
        self._comment_loader = DataLoader(self._load_comments)
        self._page_loader = DataLoader(self._load_pages)
        self._whole_thread_loader = DataLoader(self._load_whole_threads)
        self.user = DataLoader(self._load_users)
        self._fact_loaders: dict[AnyFact, DataLoader[Any, Any]] = {}

    async def sibling_pages(self, *requests: SiblingPageRequest) -> list[SiblingPage]:
        """Loads a page for each request. Repeats are charged too, as a query can make many."""
        loaded = await self._page_loader.load(requests)
        self._budget.spend_comments(sum(len(page.comments) for page in loaded))
        return loaded

    async def preload_if_small(self, thread: Thread) -> None:
        """Reads a small thread at once, so that its `sibling_pages` need no more statements."""
        if 0 < thread.last_number <= min(siblings.SMALL_THREAD, self._preloads_left):
            self._preloads_left -= thread.last_number
            await self._whole_thread_loader.load(thread.id)

    async def comments(self, ids: list[CommentId]) -> list[Comment]:
        """Loads comments by id, leaving out those that the viewer cannot find."""
        self._budget.spend_comments(len(ids))
        return list(filter(None, await self._comment_loader.load_many(ids)))

    async def register_threads(self, found: list[Thread]) -> list[Thread]:
        """Records threads as read, and returns each as first read, with the viewer's overlay.

        Comments are read only after their thread, so its `eventCursor` is older than all of them.
        """
        in_use = [thread for thread in found if thread.is_question or not thread.merged_into]
        if self._viewer:
            unread = [thread.id for thread in in_use if thread.digest not in self.threads_read]
            await self._load_overlays(self._viewer.user.id, list(filter(None, unread)))
        for thread in in_use:
            overlay = self._overlays.get(thread.id)
            self.threads_read.setdefault(
                thread.digest, overlay.apply_to_thread(thread) if overlay else thread
            )
        return [self.threads_read.get(thread.digest, thread) for thread in found]

    def viewer_fact(self, fact: ViewerFact[Key, Value]) -> DataLoader[Key, Value]:
        """Returns the fact's loader. Templates skip it: they are filled from the viewer's state."""
        if fact not in self._fact_loaders:
            self._fact_loaders[fact] = DataLoader(partial(self._load_fact, fact))
        return self._fact_loaders[fact]

    def with_overlay(self, comment: Comment) -> Comment:
        """Applies the viewer's overlay, if `register_threads` found one for the thread."""
        overlay = self._overlays.get(comment.thread_id)
        return overlay.apply_to_comment(comment) if overlay else comment

    async def _load_overlays(self, user_id: int, thread_ids: list[int]) -> None:
        checks = [self._db.batched(overlays.exist, (id, user_id)) for id in thread_ids]
        if overlaid := list(compress(thread_ids, await asyncio.gather(*checks))):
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
            self._cache_comments(
                map(self.with_overlay, (await comments.by_id(self._db, unread)).values())
            )
        return [
            comment if comment and can_find(self._viewer, comment) else None
            for comment in map(self._comments.get, ids)
        ]

    async def _load_pages(
        self, levels: list[tuple[SiblingPageRequest, ...]]
    ) -> list[list[SiblingPage]]:
        """Reads all the pages at once. Each key is the requests of one `sibling_pages` call."""
        budget, requests = self._budget, list(chain(*levels))
        loaded = await siblings.read(
            self._db,
            requests,
            max(budget.rows_left, 0),
            budget.spend_rows,
            self._overlays,
            self._whole_threads,
        )
        self._cache_comments(comment for page in loaded for comment in page.comments)
        in_order = iter(loaded)
        return [list(islice(in_order, len(level))) for level in levels]

    async def _load_whole_threads(self, ids: list[int]) -> list[None]:
        self._whole_threads |= await siblings.read_whole(self._db, ids)
        return [None] * len(ids)

    def _cache_comments(self, loaded: Iterable[Comment]) -> None:
        """Caches comments, so that loading one of them by id needs no statement."""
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
            # A shadow-banned viewer's votes are in their overlay.
            for thread_id, overlay in self._overlays.items():
                found |= {(thread_id, n): shadow.vote for n, shadow in overlay.votes.items()}
        return [found.get(key, fact.default) for key in keys]
