"""The two WebSocket protocols, and how connections end."""

import asyncio
import socket as sockets
import time
from urllib.parse import urlsplit

import httpx
import pytest
from redis.asyncio import Redis

from tests.support.api import eventually
from tests.support.databases import hold_thread, lock_waits
from tests.support.live import EVENTS, LEGACY, MODERN, SSE, open_socket, subscribe

QUERY = {"query": "{ viewer { user { name } } }"}


def events_of(key, after=None):
    return {"query": EVENTS, "variables": {"key": key, "after": after}}


async def test_a_query_over_a_socket_has_the_token_of_its_connection_init(api):
    async with open_socket(api.signed_in(name="Reader")) as socket:
        for _ in range(2):  # A finished operation frees its id.
            await socket.send("subscribe", id="q", payload=QUERY)
            result = await socket.receive()
            assert result["payload"] == {"data": {"viewer": {"user": {"name": "Reader"}}}}
            assert await socket.receive() == {"type": "complete", "id": "q"}


@pytest.mark.parametrize(
    ("protocol", "start", "stop"), [(MODERN, "subscribe", "complete"), (LEGACY, "start", "stop")]
)
async def test_stopping_one_subscription_leaves_the_others(alice, key, protocol, start, stop):
    request = events_of(key, await alice.cursor(key))
    async with open_socket(alice, protocol) as socket:
        await socket.send(start, id="stopped", payload=request)
        await socket.send(start, id="kept", payload=request)
        await socket.send(stop, id="stopped")
        await socket.send("ping")
        while await socket.receive() != {"type": "pong"}:
            pass
        await alice.post(key)
        await alice.post(key)
        assert [(await socket.receive())["id"] for _ in range(2)] == ["kept", "kept"]


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("not json", 4400),
        ("[]", 4400),
        ('{"type": "dance"}', 4400),
        ('{"type": "subscribe"}', 4400),
        ('{"type": "connection_init"}', 4429),
        ("x" * 65537, 1009),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_message_closes_the_socket(api, message, code):
    async with open_socket(api) as socket:
        await socket.connection.send(message)
        assert await socket.close_code() == code


async def test_the_order_of_the_protocol_is_enforced(api, key):
    async with open_socket(api, greet=False) as socket:
        await socket.send("subscribe", id="1", payload=QUERY)
        assert await socket.close_code() == 4401
    async with open_socket(api) as socket:
        for _ in range(2):
            await socket.send("subscribe", id="1", payload=events_of(key))
        assert await socket.close_code() == 4409
    async with open_socket(api, "chat", greet=False) as socket:
        assert await socket.close_code() == 4406


async def test_a_socket_runs_at_most_100_operations(api, key):
    async with open_socket(api) as socket:
        for id in range(101):
            await socket.send("subscribe", id=str(id), payload=events_of(key))
        message = await socket.receive()
    assert (message["id"], message["payload"][0]["extensions"]["code"]) == ("100", "TOO_COSTLY")


@pytest.mark.parametrize("protocol", [MODERN, LEGACY])
async def test_a_bad_token_closes_the_socket(api, protocol):
    async with open_socket(api, protocol, greet=False) as socket:
        await socket.send("connection_init", payload={"authorization": "Bearer nonsense"})
        if protocol == LEGACY:
            assert (await socket.receive())["type"] == "connection_error"
        assert await socket.close_code() == 4403


async def test_subscriptions_end_when_their_token_does(api, key):
    viewer = api.signed_in(exp=int(time.time()) + 3)
    async with open_socket(viewer) as socket, subscribe(viewer, key, transport=SSE) as stream:
        assert await socket.close_code() == 4403
        with pytest.raises(EOFError):
            await stream.next()


async def stalled_connection(api):
    """Returns a TCP connection with a small receive buffer, which fills quickly."""
    address = urlsplit(api.url)
    connection = sockets.socket()
    connection.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    await asyncio.to_thread(connection.connect, (address.hostname, address.port))
    return connection


async def flood(socket, writer, key):
    """Asks for about 20 MB of events, and reads none of them."""
    start = await writer.cursor(key)
    for _ in range(10):
        await writer.post(key, "🙌" * 10_000)
    for id in range(25):
        await socket.send("subscribe", id=str(id), payload=events_of(key, start))


@pytest.mark.slow
async def test_a_reader_who_stops_reading_is_closed_and_holds_up_nobody(start_server, stores, key):
    async with (
        start_server(slow_reader_seconds=0.2) as api,
        open_socket(api, sock=await stalled_connection(api), max_queue=1) as slow,
        Redis.from_url(stores["redis_url"]) as redis,
    ):
        alice = api.signed_in()

        async def has_readers(expected):
            assert bool(await redis.pubsub_channels("threadline:events:*")) is expected

        await flood(slow, alice, key)
        async with subscribe(api, key, await alice.cursor(key)) as healthy:
            await alice.post(key, "still live")
            assert (await healthy.next())["comment"]["body"] == "still live"
        await eventually(lambda: has_readers(False))
        assert await slow.close_code() == 1013


@pytest.mark.slow
async def test_a_restart_ends_every_connection_so_that_clients_come_back(start_server, key):
    async with (
        start_server() as api,
        open_socket(api) as socket,
        open_socket(api, sock=await stalled_connection(api), max_queue=1) as slow,
        subscribe(api, key, transport=SSE) as stream,
    ):
        await flood(slow, api.signed_in(), key)
        await api.thread(key)
        assert await asyncio.to_thread(api.server.stop) == 0
        assert await socket.close_code() == 1012
        await slow.close_code()
        with pytest.raises((httpx.RemoteProtocolError, httpx.ReadError)):
            await stream.until("a cursor that never comes")
        assert api.server.log == "", "it had to wait for a connection"


async def test_a_write_that_has_begun_outlives_its_socket(alice, sql, key):
    post = 'mutation { postComment(input: {threadKey: "%s", body: "x"}) { __typename } }'
    await alice.post(key)

    async def waits_for_the_thread():
        assert await lock_waits(sql)

    async def has_both():
        assert (await alice.thread(key))["commentCount"] == 2

    async with sql.transaction(), open_socket(alice) as socket:
        await hold_thread(sql, key)
        await socket.send("subscribe", id="1", payload={"query": post % key})
        await eventually(waits_for_the_thread)
    await eventually(has_both)
