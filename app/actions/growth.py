"""Adds comments to a locked thread, and brings the lists above them in line."""

from collections.abc import Sequence

from app.domain.errors import Locked
from app.domain.listing import Branch, relist
from app.domain.paths import LAST_NUMBER, numbers_in, place_under
from app.domain.records import Thread
from app.domain.visibility import is_public
from app.store import comments, threads
from app.store.comments import Draft, NewComment
from app.store.database import Transaction


class Growth:
    def __init__(self, thread: Thread) -> None:
        self._thread = thread
        self.added: list[NewComment] = []

    def add(self, parent_path: str, draft: Draft) -> Branch:
        number = self._thread.last_number + len(self.added) + 1
        if number > LAST_NUMBER:
            raise Locked(f"A thread holds at most {LAST_NUMBER:,} comments.")
        place = place_under(parent_path, number)
        branch = Branch(number, place.parent, place.path, is_public(draft.state, draft.shadowed))
        self.added.append(NewComment(draft, place, branch))
        return branch

    async def save(self, db: Transaction) -> None:
        thread = self._thread
        new = [comment.branch for comment in self.added]
        top_level_change = await graft(db, thread, new)
        for comment in self.added:
            await comments.add(db, thread, comment)
        await threads.adjust_counts(
            db,
            thread.id,
            added=len(new),
            public_change=sum(branch.is_public for branch in new),
            top_level_change=top_level_change,
        )


async def graft(db: Transaction, thread: Thread, new: Sequence[Branch]) -> int:
    """Lists new comments and their stored ancestors. Returns what the top level gains."""
    # Every older ancestor is on the path of a new comment whose parent is older.
    older = {
        number
        for branch in new
        if branch.parent <= thread.last_number
        for number in numbers_in(branch.path)[:-1]
    }
    relisting = relist([*await comments.branches(db, thread.id, older), *new])
    await comments.save_listing(
        db, thread.id, (relisting.changed[number] for number in older & relisting.changed.keys())
    )
    return relisting.top_level_change
