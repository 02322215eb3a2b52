"""A page plus its events equals a fresh page, under seeded random activity."""

import asyncio
import random
from collections import Counter

import pytest

from tests.support.api import SORTS, eventually
from tests.support.live import Mirror, subscribe


class Crowd:
    """Users who act at random, and a plain model of what they should have caused."""

    def __init__(self, servers, key, seed):
        self.rng, self.key = random.Random(seed), key
        self.users = [server.signed_in() for server in servers * 3]
        self.parents, self.texts, self.authors, self.votes = {}, {}, {}, {}

    async def act(self, times):
        for _ in range(times):
            actions = [self.post] * 4 + [self.edit, self.delete, self.delete] + [self.vote] * 4
            await (self.rng.choice(actions) if self.texts else self.post)()

    async def post(self):
        user, text = self.rng.choice(self.users), f"text {self.rng.random()}"
        # Placeholders and pruned comments take replies too.
        parent = self.rng.choice([None, None, *list(self.parents)[-6:]])
        id = (await user.post(self.key, text, parent and {"id": parent}))["id"]
        self.parents[id], self.texts[id], self.authors[id] = parent, text, user

    async def edit(self):
        id = self.rng.choice(list(self.texts))
        self.texts[id] = f"edited {self.rng.random()}"
        await self.authors[id].edit({"id": id}, self.texts[id])

    async def delete(self):
        id = self.rng.choice(list(self.texts)[-8:])
        await self.authors[id].delete({"id": id})
        del self.texts[id]

    async def vote(self):
        id = self.rng.choice(list(self.texts))
        user = self.rng.choice([user for user in self.users if user is not self.authors[id]])
        vote = self.votes[id, user] = self.rng.choice(["UP", "UP", "DOWN", "NONE"])
        await user.vote({"id": id}, vote)

    def expected(self):
        listed = set()
        for id in self.texts:
            while id:
                listed.add(id)
                id = self.parents[id]
        replies = Counter(self.parents[id] for id in listed)
        votes = Counter((id, vote) for (id, _), vote in self.votes.items())
        return {
            id: (
                self.parents[id],
                self.texts.get(id),
                replies[id],
                votes[id, "UP"],
                votes[id, "DOWN"],
            )
            for id in listed
        }


def summary(comment):
    return tuple(
        comment[field] for field in ("parentId", "body", "replyCount", "upvotes", "downvotes")
    )


@pytest.mark.parametrize("seed", range(6))
async def test_a_page_plus_its_events_equals_a_fresh_page(
    api, other_api, moderator, sql, key, seed
):
    crowd = Crowd([api, other_api], key, seed)
    await crowd.act(50)

    # The page is read while the crowd goes on, and the reader drops out once on the way.
    activity = asyncio.create_task(crowd.act(120))
    page = await api.thread(
        key,
        """title url commentCount eventCursor
        tree(first: 500, replies: 500, depth: 20, limit: 500) { comments { ...Public } }""",
    )
    mirror, cursor = Mirror(page, page["tree"]["comments"]), page["eventCursor"]
    async with subscribe(other_api, key, cursor) as reader:
        for _ in range(10):
            mirror.apply(event := await reader.next())
    await activity

    async def is_as_modelled():
        fresh = await api.whole_tree(key, first=500, replies=500, depth=20, limit=500)
        assert {comment["id"]: summary(comment) for comment in fresh} == crowd.expected()

    async def is_flushed():
        query = "SELECT count(*) FROM votes WHERE value * weight <> counted"
        assert await sql.fetchval(query) == 0

    await eventually(is_flushed)
    await eventually(is_as_modelled)
    await moderator.update_thread(key, title="The end")
    thread = await moderator.thread(key)
    async with subscribe(api, key, event["cursor"]) as reader:
        for event in await reader.until(thread["eventCursor"]):
            mirror.apply(event)
    assert mirror.thread == {"title": "The end", "url": None, "commentCount": len(crowd.texts)}

    for sort in SORTS:
        shape = {name: crowd.rng.randint(1, 4) for name in ("first", "replies", "depth")}
        fresh = await api.whole_tree(key, sort=sort, limit=crowd.rng.randint(1, 12), **shape)
        assert len(fresh) == len(mirror.listed), (sort, shape)
        assert {comment["id"]: comment for comment in fresh} == mirror.listed, (sort, shape)
