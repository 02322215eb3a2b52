"""One client's heavy work gives way to others', and is limited only while others are there."""

import asyncio
import itertools
from collections import Counter

import httpx
import pytest

from tests.support.api import Api
from tests.support.live import subscribe
from tests.support.queries import nested_replies

pytestmark = pytest.mark.slow


@pytest.fixture
async def server(start_server):
    async with start_server(rate_limits="on", trusted_proxies="127.0.0.1") as started:
        yield started


@pytest.fixture
async def greedy(server):
    """An anonymous client at an address of its own, with as many connections as it likes."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    headers = {"x-forwarded-for": "192.0.2.1"}
    async with httpx.AsyncClient(timeout=120, limits=limits, headers=headers) as http:
        yield Api(http, server.url)


def ever_new_documents():
    return (f"# {number}\n{nested_replies(4)}" for number in itertools.count())


async def test_alone_a_heavy_client_is_never_limited(greedy, large_thread):
    documents = itertools.islice(ever_new_documents(), 80)
    responses = await asyncio.gather(*(greedy.send(each, key=large_thread) for each in documents))
    assert {(each.status_code, *each.json()) for each in responses} == {(200, "data")}


async def test_beside_others_it_is_told_to_retry_and_they_are_all_served(
    server, greedy, large_thread, key
):
    documents, statuses, refusals = ever_new_documents(), Counter(), []
    cached = "query($key: String!) { thread(key: $key) { commentCount } }"

    async def keep_asking():
        while not refusals:
            response = await greedy.send(next(documents), key=large_thread, first=100, sort="OLD")
            statuses[response.status_code] += 1
            if response.status_code != 200:
                refusals.append(response)

    await greedy(cached, key=large_thread)
    await server.signed_in().post(key)
    asking = asyncio.gather(*(keep_asking() for _ in range(300)))
    try:
        while not refusals and statuses.total() < 2_000:
            await server.signed_in().post(key)
            await asyncio.sleep(0.1)
        assert await greedy(cached, key=large_thread)
    finally:
        refusals.append(None)
        await asking
    [error] = refusals[0].json()["errors"]
    assert server.server.log.count("name it in TRUSTED_PROXIES") == 1
    assert statuses.keys() == {200, 429}
    assert error["extensions"]["code"] == "RATE_LIMITED"
    assert int(refusals[0].headers["retry-after"]) == error["extensions"]["retryAfter"] >= 1


async def test_a_subscription_that_is_charged_to_its_client_gets_every_event(server, key):
    async with subscribe(server, key, await server.cursor(key)) as reader:
        for number in range(3):
            await server.signed_in().post(key, f"text {number}")
            assert (await reader.next())["comment"]["body"] == f"text {number}"
