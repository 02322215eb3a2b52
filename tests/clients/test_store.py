"""The thread store in Chromium, on a real server, over a network that the tests control."""

import asyncio
import json
import random
import time

import pytest

from tests.support import reddit
from tests.support.api import eventually, token, unique
from tests.support.widget import origin_of

OPEN = """async ({ server, endpoint, key, tokens, sort }) => {
  const { Api, ThreadStore } = await import(`${server}/client/store.js`);
  const getToken = ({ refresh }) => (refresh && tokens.shift(), tokens[0]);
  window.store = new ThreadStore(new Api({ endpoint, getToken }), { key, sort });
  window.walk = ({ nodes }) => nodes.flatMap((node) => [node.comment, ...walk(node.replies)]);
  window.shown = () => walk(store.getSnapshot().comments);
  window.scores = [];
  store.subscribe(() => scores.at(-1) === shown()[0]?.score || scores.push(shown()[0]?.score));
}"""
LOAD_ALL = """async () => {
  const unread = (siblings, id) =>
    siblings.more ? [id] : siblings.nodes.flatMap((node) => unread(node.replies, node.comment.id));
  for (let ids; (ids = unread(store.getSnapshot().comments, null)).length; ) {
    await Promise.all([...ids, ids[0]].map((id) => store.loadMore(id)));
  }
}"""


class Store:
    def __init__(self, page):
        self.page = page
        # What the store and the server sent over sockets, and the latest socket.
        self.sent, self.received, self.socket = [], [], None
        # While it is holding, what the server sends does not reach the store.
        self.is_holding, self.held = False, []

    def relay(self, socket):
        server, self.socket = socket.connect_to_server(), socket

        def pass_on(log, to):
            return lambda text: (log.append(json.loads(text)), to.send(text))

        socket.on_message(pass_on(self.sent, server))
        deliver = pass_on(self.received, socket)
        server.on_message(lambda text: (self.held.append if self.is_holding else deliver)(text))

    async def shows(self, *texts):
        async def check():
            shown = await self.page.evaluate("shown()")
            assert [c.get("sending") or c["bodyHtml"][14:-4] for c in shown] == list(texts)

        await eventually(check, seconds=30)

    def until(self, condition):
        return self.page.wait_for_function(condition)


@pytest.fixture
def open_store(new_page, publish):
    async def open(api, key, *tokens, sort="OLD"):
        store = Store(await new_page())
        await store.page.route_web_socket("**/graphql", store.relay)
        await store.page.goto(publish("<title>An app</title>"))
        options = {"key": key, "tokens": list(tokens or [api.bearer]), "sort": sort}
        await store.page.evaluate(OPEN, {"server": origin_of(api), "endpoint": api.url, **options})
        await store.until("store.getSnapshot().connection === 'live'")
        return store

    return open


async def test_a_late_older_copy_is_dropped(alice, open_store, key):
    store = await open_store(alice, key)
    comment = await alice.post(key, "first")
    await store.shows("first")
    older = store.received[-1]
    await alice.edit(comment, "second")
    await store.shows("second")
    store.socket.send(json.dumps(older))
    await alice.post(key, "last")
    await store.shows("second", "last")


async def test_it_resumes_from_its_own_last_cursor(alice, open_store, key):
    store = await open_store(alice, key)
    await alice.post(key, "one")
    await store.shows("one")
    cursor = await alice.cursor(key)
    await store.socket.close(code=4000)
    await alice.post(key, "two")
    await store.shows("one", "two")
    assert store.sent[-1]["payload"]["variables"]["after"] == cursor


@pytest.mark.slow
async def test_a_resync_or_an_unknown_event_reads_the_page_again(
    alice, run_import, open_store, key
):
    store = await open_store(alice, key)
    await run_import(key, [reddit.comment("imported")])
    await store.shows("imported")
    await store.until("store.getSnapshot().connection === 'live'")
    await alice.post(key, "live")
    await store.shows("imported", "live")
    async with store.page.expect_request("**/graphql"):
        event = {"data": {"threadEvents": {"__typename": "FromTheFuture"}}}
        store.socket.send(json.dumps({"type": "next", "id": "1", "payload": event}))


@pytest.mark.slow
async def test_an_expired_token_is_refreshed_for_the_socket_too(api, open_store, key):
    name = unique("user")
    tokens = [token(name, exp=1), token(name, exp=time.time() + 4), token(name)]
    store = await open_store(api, key, *tokens)

    async def has_sent_the_new_token():
        greeting = {"type": "connection_init", "payload": {"authorization": f"Bearer {tokens[2]}"}}
        assert greeting in store.sent

    await eventually(has_sent_the_new_token, seconds=30)
    assert (await store.page.evaluate("store.post('text')"))["viewerIsAuthor"]


async def test_a_post_whose_response_is_lost_is_shown_at_once_and_made_once(alice, open_store, key):
    store, sent = await open_store(alice, key), asyncio.Event()

    async def lose_the_response(route):
        await sent.wait()
        await route.fetch()
        await route.abort()

    await store.page.route("**/graphql", lose_the_response, times=1)
    posting = asyncio.create_task(store.page.evaluate("store.post('once')"))
    await store.shows("once")
    assert (await alice.thread(key))["commentCount"] == 0
    sent.set()
    await posting
    await store.shows("once")
    assert (await alice.thread(key))["commentCount"] == 1


async def test_a_refused_post_or_vote_is_taken_back(site, open_store, key):
    user, comment = site.user(), await site.user().post(key)
    store = await open_store(user, key)
    await site.ban(user)
    for call in ("post('refused')", f"vote('{comment['id']}', 'UP')"):
        assert (
            await store.page.evaluate(f"store.{call}.catch((error) => error.code)") == "FORBIDDEN"
        )
    await store.shows("text")
    assert await store.page.evaluate("scores") == [0, 1, 0]


async def test_a_count_never_flickers_back_and_the_last_vote_stands(alice, bob, open_store, key):
    comment = await alice.post(key)
    store = await open_store(bob, key)
    vote = "(ways) => Promise.all(ways.map((way) => store.vote(shown()[0].id, way)))"
    await store.page.evaluate(vote, ["UP"])
    # The edit's event has the counts from before the vote flush.
    await alice.edit(comment, "edited")
    await store.shows("edited")
    await alice.signed_in().vote(comment)
    await store.until("shown()[0].score === 2")
    await store.page.evaluate(vote, ["NONE", "UP", "DOWN"])
    await alice.signed_in().vote(comment, "DOWN")
    await store.until("shown()[0].score === -1")
    assert await store.page.evaluate("scores") == [0, 1, 2, 1, 2, 0, -1]


async def test_counts_come_without_the_text_and_a_late_edit_still_shows(alice, open_store, key):
    comment = await alice.post(key, "first")
    store = await open_store(alice, key)
    store.is_holding = True
    await alice.edit(comment, "second")
    await alice.signed_in().vote(comment)

    async def both_have_come():
        assert len(store.held) == 2

    await eventually(both_have_come)
    edit, counts = store.held
    assert "second" not in counts
    store.socket.send(counts)
    await store.until("shown()[0].score === 1")
    store.socket.send(edit)
    await store.shows("second")
    assert await store.page.evaluate("scores") == [0, 1]


@pytest.mark.slow
async def test_loading_everything_under_live_votes_shows_each_comment_once(
    site, run_import, open_store, key
):
    await run_import(key, reddit.generated(400), "--site", site.slug)
    store, rng = await open_store(site.reader, key, sort="TOP"), random.Random(0)
    comments = await site.reader.whole_tree(key, sort="TOP")
    # These votes move some unloaded comments ahead of the store's cursor.
    voters = [site.user() for _ in range(4)]
    await asyncio.gather(*(v.vote(c) for c in comments[-30:] for v in voters))
    for parent in rng.sample(comments, 5):
        await site.user().post(key, parent=parent)
    await site.settled()
    await store.page.evaluate(LOAD_ALL)

    async def equals_a_fresh_read():
        fields = ("id", "parentId", "score", "replyCount")
        shown, fresh = await store.page.evaluate("shown()"), await site.reader.whole_tree(key)
        assert len(fresh) == 405
        assert sorted(str([c[f] for f in fields]) for c in shown) == sorted(
            str([c[f] for f in fields]) for c in fresh
        )

    await eventually(equals_a_fresh_read)
