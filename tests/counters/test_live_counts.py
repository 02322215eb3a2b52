"""The subscription to many threads' counts."""

import asyncio
import time

from app.counters import watch
from app.domain.counters.records import Counts
from tests.support.api import refusal, unique
from tests.support.counts import COUNTS, view
from tests.support.live import subscribe

LIVE = COUNTS.replace("query", "subscription")


async def test_a_subscriber_gets_the_counts_at_once_and_then_changes(api, other_api, alice, key):
    quiet = unique("quiet")
    async with subscribe(other_api, None, query=LIVE, keys=[key, quiet]) as subscriber:
        messages = [await subscriber.next()]
        assert messages == [[Counts()._asdict()] * 2]
        await alice.post(key)
        await view(api, key)
        while messages[-1] != [Counts(comments=1, views=1)._asdict(), Counts()._asdict()]:
            messages.append(await subscriber.next())
            assert messages[-1] != messages[-2]
    async with subscribe(api, None, query=LIVE, keys=[key, ""]) as subscriber:
        assert (await refusal(subscriber.next())).field == "keys"


async def test_a_subscriber_gets_one_message_a_second_at_most(api, alice, key):
    """A slow machine only allows more messages, so this does not time the server."""
    began, messages, posts = time.monotonic(), [], 0
    async with subscribe(api, None, query=LIVE, keys=[key]) as subscriber:
        while time.monotonic() < began + 3:
            await alice.post(key)
            posts += 1
        while not messages or messages[-1]["comments"] < posts:
            messages += await subscriber.next()
    assert len(messages) <= 1 + time.monotonic() - began


async def test_subscribers_share_one_read_and_hear_nothing_until_a_change(monkeypatch):
    monkeypatch.setattr(watch, "_SECONDS", 0.01)
    reads, results = asyncio.Queue(), asyncio.Queue()

    class Source:
        async def read(self, epoch, digests):
            reads.put_nowait(sorted(digests))
            return [await results.get()] * len(digests)

    count_watch = watch.CountWatch(Source())
    streams = [count_watch.changes(1, [b"all", b"%d" % (number % 2)]) for number in range(10)]
    for stream in streams:
        results.put_nowait(Counts())
        assert await anext(stream) == [Counts()] * 2
        await reads.get()
    waiting = asyncio.gather(*map(anext, streams))
    for counts_now in (Counts(), Counts(), Counts(views=1)):
        assert await reads.get() == [b"0", b"1", b"all"]
        assert (reads.qsize(), waiting.done()) == (0, False)
        results.put_nowait(counts_now)
    assert await waiting == [[Counts(views=1)] * 2] * 10
    for stream in streams:
        await stream.aclose()
