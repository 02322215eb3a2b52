"""The guarantees hold while Redis or PostgreSQL is down. Each test has its own servers."""

import asyncio
import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from redis import ConnectionError, Redis

from tests.support import postgres
from tests.support.api import Api, eventually, refusal, unique
from tests.support.live import open_socket, subscribe
from tests.support.processes import SECRET, postmaster_of, serving

pytestmark = pytest.mark.slow


@pytest.fixture
def own_api(http, tmp_path):
    with serving(data_dir=tmp_path, jwt_secret=SECRET, post_rate="5/minute") as server:
        yield Api(http, server.url, server=server)


def own_redis(data_dir):
    socket_dir = Path((data_dir / "run/valkey.socket-dir").read_text())
    return Redis(unix_socket_path=str(socket_dir / "valkey.sock"))


async def test_everything_goes_on_while_redis_hangs_and_after_it_restarts(own_api, tmp_path, key):
    alice = own_api.signed_in()
    with own_redis(tmp_path) as redis:
        pid = redis.info()["process_id"]

    async def is_subscribed():
        with suppress(ConnectionError), own_redis(tmp_path) as redis:
            assert redis.info()["process_id"] != pid
            assert redis.pubsub_channels()
            return
        raise AssertionError("not up yet")

    async with subscribe(own_api, key, await own_api.cursor(key)) as reader:
        os.kill(pid, signal.SIGSTOP)
        try:
            for number in range(5):
                comment = await alice.post(key, f"comment {number}")
                assert (await reader.next())["comment"]["body"] == f"comment {number}"
            assert (await refusal(alice.post(key))).code == "RATE_LIMITED"
        finally:
            os.kill(pid, signal.SIGKILL)

        await eventually(is_subscribed)
        await own_api.signed_in().vote(comment)
        assert (await reader.next())["comments"][0]["score"] == 1


async def test_a_crash_of_postgresql_loses_nothing_and_ends_no_subscription(own_api, tmp_path, key):
    alice = own_api.signed_in()
    async with subscribe(own_api, key, await own_api.cursor(key)) as reader:
        before = await alice.post(key, "before")
        os.kill(postmaster_of(tmp_path), signal.SIGQUIT)
        assert (await eventually(lambda: refusal(alice.comment(before)))).code == "UNAVAILABLE"

        await eventually(lambda: alice.thread(key), seconds=30)
        await alice.post(key, "after")
        assert [(await reader.next())["comment"]["body"] for _ in range(2)] == ["before", "after"]


async def test_writes_are_refused_while_postgresql_hangs_and_go_on_after(own_api, tmp_path, key):
    writers = [own_api.signed_in() for _ in range(20)]
    for writer in writers:
        await writer.post(key)
    with postgres.frozen(tmp_path):
        attempts = (refusal(writer.post(key, idempotencyKey="again")) for writer in writers)
        # This is far below the statement timeout, though each write waits for the one before.
        async with asyncio.timeout(20):
            assert {error.code for error in await asyncio.gather(*attempts)} == {"UNAVAILABLE"}
        async with open_socket(own_api, greet=False) as socket:
            await socket.send("connection_init", payload=own_api.signed_in().headers)
            assert await socket.close_code() == 1013

    await eventually(lambda: own_api.thread(key), seconds=30)
    for writer in writers:
        await writer.post(key, idempotencyKey="again")
    assert (await writers[-1].thread(key))["commentCount"] == 40


async def test_connections_that_a_failover_left_silent_are_not_used_again(http, tmp_path, key):
    async def post_at_once():
        await asyncio.gather(*(alice.post(f"{key}-{number}", unique("a")) for number in range(10)))

    with serving(data_dir=tmp_path, jwt_secret=SECRET, jobs="off", rate_limits="off") as server:
        alice = Api(http, server.url, server=server).signed_in()
        await post_at_once()
        with postgres.frozen(tmp_path) as thaw_for_new_connections:
            assert (await refusal(alice.post(key))).code == "UNAVAILABLE"
            thaw_for_new_connections()
            # This is far below the statement timeout.
            async with asyncio.timeout(20):
                await eventually(lambda: alice.thread(key), seconds=20)
                await post_at_once()
