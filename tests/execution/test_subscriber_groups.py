"""Subscriber groups, whose members share one rendering of each event."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.support.api import eventually
from tests.support.live import EVENTS, LEGACY, MODERN, SSE, subscribe

REPLIES = """subscription($key: String!, $after: String, $first: Int, $long: Boolean!) {
  threadEvents(key: $key, after: $after) {
    thread { comments(first: $first) { nodes { body @include(if: $long) depth } } }
  }
}"""
VOTES = """subscription($key: String!, $after: String) {
  threadEvents(key: $key, after: $after) {
    __typename
    ... on CommentAdded { comment { viewerIsAuthor } }
    ... on CountsChanged { comments { score viewerVote } }
  }
}"""


async def test_a_group_renders_each_event_once_wherever_its_members_began(start_server, key):
    async with start_server(log_level="debug") as api, AsyncExitStack() as stack:
        alice, readers = api.signed_in(), []
        for transport in (MODERN, LEGACY, SSE) * 2:
            cursor = await alice.cursor(key)
            # One passes its cursor as a variable, and the next writes it into the document.
            query = (
                VOTES
                if len(readers) % 2
                else VOTES.replace("after: $after", f'after: "{cursor}"').replace(
                    ", $after: String", ""
                )
            )
            readers.append(
                await stack.enter_async_context(
                    subscribe(api.signed_in(), key, cursor, transport=transport, query=query)
                )
            )
            before = api.server.log.count("Rendered an event")
            await alice.post(key)
            assert {(await reader.next())["__typename"] for reader in readers} == {"CommentAdded"}
        assert api.server.log.count("Rendered an event") - before == 2, "one for each document"


async def test_members_of_a_group_get_their_own_viewer_fields(api, alice, key):
    comment = await alice.post(key)
    votes = ["UP", "DOWN", "NONE"] * 3
    voters = [api.signed_in() for _ in votes]
    cursor = await alice.cursor(key)
    async with AsyncExitStack() as stack:
        readers = [
            await stack.enter_async_context(subscribe(viewer, key, cursor, query=VOTES))
            for viewer in (alice, api, *voters)
        ]
        await alice.post(key)
        authors = [(await reader.next())["comment"]["viewerIsAuthor"] for reader in readers]
        assert authors == [True] + [False] * 10

        await asyncio.gather(
            *(voter.vote(comment, vote) for voter, vote in zip(voters, votes, strict=True))
        )
        await api.signed_in().vote(comment)
        await api.signed_in().vote(comment)
        await counted(alice, comment, 5)
        await alice.post(key)
        for reader, vote in zip(readers, ["NONE", "NONE", *votes], strict=True):
            events = [await reader.next()]
            while events[-1]["__typename"] != "CommentAdded":
                events.append(await reader.next())
            assert events[-2]["comments"] == [{"score": 2, "viewerVote": vote}]


async def counted(reader, comment, upvotes):
    async def check():
        assert (await reader.comment(comment))["upvotes"] == upvotes

    await eventually(check)


async def test_other_variables_make_another_group(api, alice, key):
    await alice.post(key)
    cursor, shapes = await alice.cursor(key), [(1, True), (2, True), (2, False)]
    async with AsyncExitStack() as stack:
        readers = [
            await stack.enter_async_context(
                subscribe(api, key, cursor, query=REPLIES, first=first, long=long)
            )
            for first, long in shapes
        ]
        await alice.post(key)
        pages = [(await reader.next())["thread"]["comments"]["nodes"] for reader in readers]
    assert [(len(page), "body" in page[0]) for page in pages] == shapes


async def test_a_replay_beside_a_live_group_shows_no_deleted_text(api, alice, key):
    start = await alice.cursor(key)
    async with subscribe(api, key, start) as live:
        comment = await alice.post(key, "a secret")
        assert (await live.next())["comment"]["body"] == "a secret"
        await alice.delete(comment)
        async with subscribe(api, key, start) as late:
            assert (await late.next())["comment"]["body"] is None


async def test_counts_are_merged_for_a_reader_who_is_behind(api, alice, key):
    comments = [await alice.post(key), await alice.post(key)]
    cursor = await alice.cursor(key)
    for comment, upvotes in zip([*comments, comments[0]], [1, 1, 2], strict=True):
        await api.signed_in().vote(comment)
        await counted(alice, comment, upvotes)
    async with subscribe(api, key, cursor) as reader:
        event = await reader.next()
    assert [comment["upvotes"] for comment in event["comments"]] == [2, 1]
    assert event["cursor"] == await alice.cursor(key)


@pytest.mark.slow
async def test_readers_who_come_back_together_share_their_replay(start_server, alice, key):
    cursors = []
    for _ in range(30):
        cursors.append(await alice.cursor(key))
        await alice.post(key)
    head = await alice.cursor(key)

    async with start_server(log_level="debug") as api, AsyncExitStack() as stack:

        async def reconnect(number):
            viewer = api.signed_in() if number % 2 else api
            subscribing = subscribe(viewer, key, cursors[number % 30], query=EVENTS)
            return len(await (await stack.enter_async_context(subscribing)).until(head))

        assert await asyncio.gather(*map(reconnect, range(120))) == [*range(30, 0, -1)] * 4
        assert api.server.log.count("events from the log") == 1
        # A rendering is cached for a few seconds, so a slow machine may make some twice.
        assert api.server.log.count("Rendered an event") <= 2 * 30
