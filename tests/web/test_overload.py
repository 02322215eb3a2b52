"""Load shedding when a process is short of operation slots, sockets or CPU."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from tests.support.api import Api, eventually, refusal, unique
from tests.support.databases import hold_thread
from tests.support.live import EVENTS, SSE, open_socket, subscribe
from tests.support.local import in_process
from tests.support.metrics import Metrics
from tests.support.processes import serving

POST = """mutation($key: String!) {
  postComment(input: {threadKey: $key, body: "text"}) { comment { id } }
}"""


@pytest.fixture(scope="module")
def small_server(stores, http):
    """A server with room for 8 operations and 2 sockets, and its metrics."""
    with serving(**stores, max_operations=8, max_sockets=2, metrics_port=0) as server:
        yield Api(http, server.url, server=server), Metrics(http, server.process)


@asynccontextmanager
async def locked(sql, *keys):
    async with sql.transaction():
        for key in keys:
            await hold_thread(sql, key)
        yield


def assert_shed(response):
    assert (response.status_code, response.headers["retry-after"]) == (503, "1")
    assert response.headers["access-control-allow-origin"] == "*"
    assert "Retry-After" in response.headers["access-control-expose-headers"]
    [error] = response.json()["errors"]
    assert error["extensions"] == {"code": "UNAVAILABLE", "retryAfter": 1}


async def test_a_full_process_sheds_work_and_still_serves_cached_responses(
    small_server, http, sql, key
):
    api, metrics = small_server
    keys = [unique("locked") for _ in range(8)]
    writers = {each: api.signed_in() for each in keys}
    for each, writer in writers.items():
        await writer.post(each, "first")
    page = await api.thread(key)
    async with open_socket(api) as socket:
        async with locked(sql, *keys):
            posts = asyncio.gather(*(writer.post(each) for each, writer in writers.items()))
            await metrics.become({"operations": 8})
            assert_shed(await api.signed_in().send(POST, key=key))
            assert_shed(await api.send("{ __typename }"))
            await socket.send("subscribe", id="1", payload={"query": "{ __typename }"})
            [error] = (await socket.receive())["payload"]
            assert error["extensions"]["code"] == "UNAVAILABLE"

            assert await api.thread(key) == page
            assert (await http.get(f"{api.server.base_url}/healthz")).status_code == 200
        assert len(await posts) == 8
        await socket.send("subscribe", id="2", payload={"query": "{ __typename }"})
        assert (await socket.receive())["payload"] == {"data": {"__typename": "Query"}}
    assert await api.thread(key) == page, "the post that was shed left nothing"
    await metrics.become({"shed_total operations": 3, "operations": 0})


async def test_the_writers_of_a_locked_thread_leave_room_for_others(small_server, sql, key):
    api, metrics = small_server
    alice = api.signed_in()
    await alice.post(key, "first")
    async with locked(sql, key):
        posts = asyncio.gather(*(alice.post(key, f"waiting {n}") for n in range(2)))

        await metrics.become({"operations": 2})
        for _ in range(10):
            assert_shed(await alice.send(POST, key=key))
        await api.signed_in().post(f"{key}-other")
    assert len(await posts) == 2
    assert (await alice.thread(key))["commentCount"] == 3


async def test_sockets_and_event_streams_share_a_bound(small_server, http, key):
    api, metrics = small_server
    cursor = await api.cursor(key)
    async with subscribe(api, key, cursor) as live, subscribe(api, key, transport=SSE):
        async with open_socket(api, greet=False) as socket:
            assert await socket.close_code() == 1013
        request = {"query": EVENTS, "variables": {"key": key}}
        assert_shed(await http.post(api.url, json=request, headers={"accept": "text/event-stream"}))
        comment = await api.signed_in().post(key)
        assert (await live.next())["comment"]["id"] == comment["id"]
    await metrics.become({"sockets": 0, "event_streams": 0, "shed_total sockets": 2})
    async with open_socket(api) as socket:
        await socket.send("ping")
        assert await socket.receive() == {"type": "pong"}


@pytest.mark.slow
async def test_a_process_that_is_short_of_cpu_takes_on_less_until_it_recovers(stores, api):
    async def codes_of_a_burst():
        reads = (local.thread(unique("thread"), "key") for _ in range(200))
        results = await asyncio.gather(*reads, return_exceptions=True)
        return {getattr(result, "code", "served") for result in results}

    async def has_recovered():
        await asyncio.sleep(0.5)
        assert await codes_of_a_burst() == {"served"}

    async with in_process(**stores, overload_seconds=0.2) as local:
        await refusal(local("{ nonsense }"))
        for _ in range(12):
            time.sleep(0.2)  # noqa: ASYNC251  The server shares this loop.
            await asyncio.sleep(0)
        assert await codes_of_a_burst() == {"served", "UNAVAILABLE"}
        await eventually(has_recovered, seconds=30)
