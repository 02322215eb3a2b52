"""SIGTERM ends a process cleanly, whatever state PostgreSQL and Redis are in."""

import asyncio
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import pytest

from app.database.pool import open_database
from app.database.redis import open_redis
from app.store.health import ping
from chaos.cluster import WORKER_ROLE, running_cluster
from chaos.nodes import Server
from chaos.report import Report
from tests.support.api import Api, ApiError, eventually
from tests.support.live import SSE, open_socket, subscribe

pytestmark = pytest.mark.slow

WAITING = """SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE relation = $1::text::regclass AND NOT granted AND usename = $2"""
UNFINISHED = b"POST /graphql HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
UNFINISHED += b"content-length: 9\r\n\r\n{"


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory):
    report = Report()
    async with running_cluster(tmp_path_factory.mktemp("logs"), report) as running:
        yield running
    assert not report.violations


@pytest.mark.parametrize(
    ("trouble", "workers", "outcome"),
    [
        ("none", 2, "PUBLISHED"),
        ("redis", 1, "PUBLISHED"),
        ("postgres", 2, "UNAVAILABLE"),
        ("lock", 1, "UNAVAILABLE"),
    ],
)
async def test_a_server_finishes_requests_in_flight_and_closes_its_sockets(
    cluster, http, tmp_path, key, trouble, workers, outcome
):
    server, report = Server("api", tmp_path, cluster.settings | {"workers": workers}), Report()
    async with AsyncExitStack() as stack:
        await server.start()
        stack.push_async_callback(server.kill)
        api = Api(http, server.url)
        alice = api.signed_in()
        await alice.post(key, "first")
        sockets = [await stack.enter_async_context(open_socket(api)) for _ in range(4)]
        for transport in (SSE, "graphql-transport-ws"):
            await stack.enter_async_context(subscribe(api, key, transport=transport))
        if trouble == "lock":
            _, straggler = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
            stack.callback(straggler.close)
            straggler.write(UNFINISHED)

        sql = await stack.enter_async_context(cluster.sql())
        await sql.execute("BEGIN; LOCK TABLE comments IN SHARE MODE")
        posting = asyncio.create_task(state_of(alice.post(key, "in flight")))
        await until_blocked(cluster, "comments", "threadline")
        if frozen := getattr(cluster, trouble, None):
            frozen.freeze()
            stack.callback(frozen.thaw)
        stopping = asyncio.create_task(server.stop())
        assert [await socket.close_code() for socket in sockets] == [1012] * 4
        if outcome == "PUBLISHED":
            await sql.execute("COMMIT")
        await asyncio.wait_for(stopping, 20)
        assert await posting == outcome
    report.read_log(server)
    assert (server.process.returncode, list(report.violations)) == (0, [])


@pytest.mark.parametrize("trouble", ["redis", "postgres"])
async def test_a_worker_stops_in_mid_transaction_while_a_store_is_frozen(cluster, trouble):
    frozen = getattr(cluster, trouble)
    async with cluster.sql() as sql:
        await sql.execute("BEGIN; LOCK TABLE votes IN SHARE MODE")
        await until_blocked(cluster, "votes", WORKER_ROLE)
        frozen.freeze()
        try:
            await asyncio.wait_for(cluster.worker.stop(), 20)
        finally:
            frozen.thaw()
    assert cluster.worker.process.returncode == 0
    await cluster.worker.start()


async def until_blocked(cluster, table, role):
    async def is_blocked():
        assert await sql.fetch(WAITING, table, role)

    async with cluster.sql() as sql:
        await eventually(is_blocked, seconds=30)


async def state_of(posting):
    try:
        return (await posting)["state"]
    except ApiError as error:
        return error.code


async def cancel_at_every_step(work, times=1):
    """Cancels `work` after 0 to 59 iterations of the event loop, and checks that it ends."""
    for steps in range(60):
        await work()
        task = asyncio.create_task(forever(work))
        for _ in range(steps):
            await asyncio.sleep(0)
        for _ in range(times):
            task.cancel()
            await asyncio.sleep(0)
        await asyncio.wait([task], timeout=10)
        assert task.cancelled(), steps


async def forever(work):
    while True:
        await work()


async def test_a_task_that_uses_redis_ends_whenever_it_is_cancelled(stores):
    async def ping_redis():
        with redis.attempt() as client:
            await client.ping()

    async with open_redis(stores["redis_url"]) as redis:
        await cancel_at_every_step(ping_redis)


async def test_a_transaction_that_is_cancelled_twice_is_not_left_open(stores, caplog):
    async def transact():
        async with db.transaction() as transaction:
            await ping(transaction)

    async with open_database(stores["database_url"], 1, 30) as db:
        await cancel_at_every_step(transact, times=2)
    assert caplog.messages == []
