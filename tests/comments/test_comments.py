"""Posting, editing and deleting comments, placeholders and idempotency keys."""

import asyncio
from datetime import datetime, timedelta

import pytest

from tests.support.api import bodies, refusal, unique
from tests.support.live import subscribe

PERMISSIONS = """viewerIsAuthor viewerCanEdit viewerCanDelete viewerCanVote viewerCanReply
    thread { viewerCanComment }"""
PLACEHOLDER = {"state": "DELETED", "author": None, "body": None, "bodyHtml": None}


async def test_a_post_is_published_with_no_votes(alice, key):
    comment = await alice.post(key, "**Hi**")
    expected = {"state": "PUBLISHED", "parentId": None, "depth": 0, "score": 0, "editedAt": None}
    assert expected.items() <= comment.items()
    assert comment["bodyHtml"] == '<p dir="auto"><strong>Hi</strong></p>'
    assert (await alice.tree(key))["comments"] == [comment]


async def test_writing_needs_a_token(api, alice, key):
    comment = await alice.post(key)
    for write in (api.post(key), api.edit(comment, "x"), api.delete(comment), api.vote(comment)):
        assert (await refusal(write)).code == "UNAUTHENTICATED"


async def test_only_its_author_changes_a_comment(alice, bob, moderator, key):
    comment = await alice.post(key)
    for other in (bob, moderator):
        assert (await refusal(other.edit(comment, "x"))).code == "FORBIDDEN"
        assert (await refusal(other.delete(comment))).code == "FORBIDDEN"
    assert await alice.comment(comment) == comment


async def test_viewer_fields_say_what_each_may_do(api, alice, bob, key):
    comment = await alice.post(key, idempotencyKey="draft-1")

    async def allowed(viewer):
        fields = await viewer.comment(comment, PERMISSIONS)
        thread = fields.pop("thread")
        return {name.removeprefix("viewer") for name, value in (fields | thread).items() if value}

    assert await allowed(api) == set()
    assert await allowed(bob) == {"CanVote", "CanReply", "CanComment"}
    assert await allowed(alice) == {"IsAuthor", "CanEdit", "CanDelete", "CanReply", "CanComment"}

    private = "idempotencyKey viewerEditableUntil"
    assert await bob.comment(comment, private) == dict.fromkeys(private.split())
    own = await alice.comment(comment, private)
    assert own["idempotencyKey"] == "draft-1"
    until, posted = map(datetime.fromisoformat, (own["viewerEditableUntil"], comment["createdAt"]))
    assert until - posted == timedelta(minutes=15)


async def test_edits_keep_revisions_until_the_delete(alice, sql, key):
    async def revisions():
        query = """SELECT body FROM revisions JOIN threads ON id = thread_id
                   WHERE key = $1 ORDER BY revision"""
        return bodies(await sql.fetch(query, key))

    comment = await alice.post(key, "one")
    await alice.edit(comment, "two")
    edited = await alice.edit(comment, "*three*")
    assert edited["bodyHtml"] == '<p dir="auto"><em>three</em></p>'
    assert edited["editedAt"] > comment["createdAt"]
    assert edited["version"] == comment["version"] + 2
    assert await alice.edit(comment, "*three*") == edited, "the same text is no edit"
    assert await revisions() == ["one", "two"]

    await alice.delete(comment)
    assert await revisions() == []
    assert (await refusal(alice.edit(comment, "back"))).code == "FORBIDDEN"


@pytest.mark.slow
async def test_the_edit_window_is_a_setting(start_server, key):
    async with start_server(edit_window_seconds=0) as api:
        alice = api.signed_in()
        comment = await alice.post(key, fields="id viewerCanEdit viewerEditableUntil")
        assert (comment["viewerCanEdit"], comment["viewerEditableUntil"]) == (False, None)
        assert (await refusal(alice.edit(comment, "late"))).code == "FORBIDDEN"
        assert (await alice.delete(comment))["state"] == "DELETED"


async def test_deleting_twice_leaves_one_placeholder(alice, moderator, key):
    a = await alice.post(key, "A")
    b = await alice.post(key, "B", a)
    await alice.post(key, "C", b)
    placeholder = await alice.delete(b)
    assert await alice.delete(b) == placeholder
    assert PLACEHOLDER.items() <= placeholder.items()
    assert await moderator.comment(b) == placeholder

    assert (await alice.thread(key))["commentCount"] == 2
    assert bodies((await alice.tree(key))["comments"]) == ["A", None, "C"]
    assert bodies(await alice.whole_tree(key, depth=1)) == ["A", None, "C"]
    assert await alice.comment(a, "replies { nodes { body replies { nodes { body } } } }") == {
        "replies": {"nodes": [{"body": None, "replies": {"nodes": [{"body": "C"}]}}]}
    }


async def test_placeholders_are_pruned_and_come_back_with_a_reply(alice, key):
    a = await alice.post(key, "A")
    b = await alice.post(key, "B", a)
    c = await alice.post(key, "C", b)
    for comment in (a, b, c):
        await alice.delete(comment)
    assert await alice.tree(key) == {"comments": [], "more": []}
    assert (await alice.page(key))["totalCount"] == 0
    assert await alice.comment(c, "listed ancestors { listed replyCount }") == {
        "listed": False,
        "ancestors": [{"listed": False, "replyCount": 0}] * 2,
    }

    await alice.post(key, "written while B was being deleted", b)
    assert [comment["replyCount"] for comment in await alice.whole_tree(key)] == [1, 1, 0]
    assert (await alice.page(key))["totalCount"] == 1


async def test_a_parent_must_be_in_the_same_thread(alice, sql, key):
    parent, other, unused = await alice.post(key), unique("other"), unique("unused")
    await alice.post(other)
    before = [await alice.thread(key), await alice.thread(other), await alice.comment(parent)]
    for thread in (other, unused):
        error = await refusal(alice.post(thread, parent=parent))
        assert (error.code, error.field) == ("BAD_INPUT", "parentId")
    assert [
        await alice.thread(key),
        await alice.thread(other),
        await alice.comment(parent),
    ] == before
    assert await sql.fetchval("SELECT count(*) FROM threads WHERE key = $1", unused) == 0


@pytest.mark.slow
async def test_a_chain_of_2000_replies_is_kept_in_20_levels(alice, key):
    comment = None
    for _ in range(2000):
        comment = await alice.post(key, parent=comment, fields="id")
    comments = await alice.whole_tree(key, first=500, replies=500, depth=20, limit=500)
    assert [comment["depth"] for comment in comments] == [*range(19), *[19] * 1981]


async def test_one_post_sent_twice_at_once_is_one_comment(api, other_api, alice, key):
    async with subscribe(api, key, await api.cursor(key)) as subscriber:
        senders = [alice, alice.through(other_api)] * 4
        results = await asyncio.gather(*(each.post(key, idempotencyKey="k") for each in senders))
        await alice.post(key, "next")
        events = [await subscriber.next(), await subscriber.next()]
    assert results == [results[0]] * len(senders)
    assert bodies(event["comment"] for event in events) == ["text", "next"]
    assert (await alice.thread(key))["commentCount"] == 2


async def test_an_idempotency_key_stands_for_one_request_of_one_user(alice, bob, key):
    first = await alice.post(key, "same", idempotencyKey="k")
    for different in (
        alice.post(key, "other", idempotencyKey="k"),
        alice.post(key, "same", first, idempotencyKey="k"),
        alice.post(unique("other"), "same", idempotencyKey="k"),
    ):
        assert (await refusal(different)).code == "CONFLICT"
    assert (await bob.post(key, "same", idempotencyKey="k"))["id"] != first["id"]

    await alice.delete(first)
    assert (await alice.post(key, "same", idempotencyKey="k"))["state"] == "DELETED"


async def test_an_idempotency_key_expires(alice, sql, key):
    first = await alice.post(key, idempotencyKey=key)
    await sql.execute("UPDATE idempotency_keys SET expires_at = now() WHERE key = $1", key)
    assert (await alice.post(key, idempotencyKey=key))["id"] != first["id"]


async def test_concurrent_first_comments_make_one_thread(api, other_api, key):
    writers = [server.signed_in() for server in (api, other_api) * 10]
    comments = await asyncio.gather(*(writer.post(key) for writer in writers))
    assert len({comment["id"] for comment in comments}) == 20
    assert (await api.page(key))["totalCount"] == 20


async def test_each_mutation_of_a_document_sees_the_ones_before(alice, key):
    query = """mutation($key: String!) {
      a: postComment(input: {threadKey: $key, body: "a"}) { comment { thread { commentCount } } }
      b: postComment(input: {threadKey: $key, body: "b"}) { comment { thread { commentCount } } }
    }"""
    payloads = (await alice(query, key=key)).values()
    assert [payload["comment"]["thread"]["commentCount"] for payload in payloads] == [1, 2]
