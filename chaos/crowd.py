"""Writers, voters and viewers, and a ledger of what they were told."""

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from chaos.client import Away
from tests.support.api import ApiError, token

KEYS = [f"thread-{number}" for number in range(8)]
VOTERS = [f"voter-{number}" for number in range(12)]
COUNTS = "query($keys: [String!]!) { threadCounts(keys: $keys) { key comments views } }"
VIEW = "mutation($key: String!) { recordView(input: {key: $key}) { counted } }"
LIFETIME = 7 * 24 * 3600
_WRITERS, _VIEWERS = 4, 2
_PAUSE_SECONDS = 0.4
_RECENT = 40
_VALUES = {"UP": 1, "DOWN": -1, "NONE": 0}


@dataclass
class Posted:
    id: str
    key: str
    parent_id: str | None
    author: str
    # None from the moment that its deletion is asked for.
    body: str | None
    # An abandoned edit may still land, and would undo a later one.
    is_editable: bool = True


def lasting_token(user):
    return token(user, exp=int(time.time()) + LIFETIME)


class Crowd:
    def __init__(self, new_client, rng, report):
        self._new_client, self._rng, self._counts = new_client, rng, report.counts
        self.posts = []
        # The values that each (comment, voter) may have: one, unless a retry was refused.
        self.votes = defaultdict(lambda: {0})
        self._last_votes = set()
        self.most_views = Counter()
        self._began = time.monotonic()

    @asynccontextmanager
    async def acting(self):
        """On the way out, everybody finishes what they have begun."""
        is_over = False

        async def keep_at(action, user):
            client = self._new_client(lasting_token(user))
            while not is_over:
                await action(client, user)
                await asyncio.sleep(self._rng.uniform(0, 2 * _PAUSE_SECONDS))

        async with asyncio.TaskGroup() as people:
            for number in range(_WRITERS):
                people.create_task(keep_at(self._write, f"writer-{number}"))
            for voter in VOTERS:
                people.create_task(keep_at(self._vote, voter))
            for number in range(_VIEWERS):
                people.create_task(keep_at(self._view, f"viewer-{number}"))
            yield
            is_over = True

    def _any_key(self):
        # A passing thread soon goes quiet, so no later write can mend what a fault did to it.
        passing = f"passing-{int(time.monotonic() - self._began) // 2}"
        return passing if self._rng.random() < 0.3 else self._rng.choice(KEYS)

    async def _write(self, client, user):
        own = [post for post in self.posts[-_RECENT:] if post.author == user and post.body]
        post, roll = self._rng.choice(own or [None]), self._rng.random()
        if post and roll < 0.12:
            post.body = None
            await client.delete({"id": post.id})
            self._counts["deletes"] += 1
        elif post and post.is_editable and roll < 0.3:
            post.body = self._text()
            await client.edit({"id": post.id}, post.body)
            post.is_editable = not client.was_retried
            self._counts["edits"] += 1
        else:
            await self._post(client, user)

    async def _post(self, client, user):
        key, body = self._any_key(), self._text()
        parent = self._rng.choice([None, *(p for p in self.posts[-_RECENT:] if p.key == key)])
        comment = await client.post(
            key, body, parent and {"id": parent.id}, "id parentId", idempotencyKey=body
        )
        self.posts.append(Posted(comment["id"], key, comment["parentId"], user, body))
        self._counts["posts"] += 1

    def _text(self):
        return f"Remark {self._rng.getrandbits(64):x}"

    async def _vote(self, client, user):
        post = self._rng.choice(self.posts[-_RECENT:] or [None])
        if not (post and post.body) or (post.id, user) in self._last_votes:
            return
        vote = self._rng.choice(["UP", "UP", "UP", "DOWN", "NONE"])
        try:
            await client.vote({"id": post.id}, vote)
        except ApiError as error:
            if post.body or error.code != "CONFLICT":
                raise
            if client.was_retried:
                self.votes[post.id, user].add(_VALUES[vote])
        else:
            self.votes[post.id, user] = {_VALUES[vote]}
            self._counts["votes"] += 1
        if client.was_retried:
            # An abandoned attempt may still land, and would undo a later vote.
            self._last_votes.add((post.id, user))

    async def _view(self, client, user):
        if not self.posts:
            return
        key = self._rng.choice(self.posts[-_RECENT:]).key
        self.most_views[key] += 1
        with suppress(Away):
            await client.once(VIEW, {"key": key}, 1)
            self._counts["views"] += 1
            # So that Redis has a packed copy, which could go stale.
            await client.once(COUNTS, {"keys": [key]}, 1)
