"""Two server processes on a real cluster, with nothing but the cluster to tell them of events."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing

import pytest
from redis.asyncio import SSLConnection

from app.database import redis_cluster
from app.database.redis import open_redis
from app.domain.errors import SetupError
from app.settings import cluster_seeds, load_settings
from tests.support.api import Api, ApiError, eventually, unique
from tests.support.cluster import Cluster
from tests.support.databases import connected, empty_database
from tests.support.live import subscribe
from tests.support.processes import serving, wait_until
from tests.support.sites import Site

pytestmark = pytest.mark.slow

POSTS = 2
TIMEOUT_SECONDS = 40
COUNTS = "query($key: String!) { threadCounts(keys: [$key]) { views comments } }"
# The hub's polling of PostgreSQL would hide a dead pub/sub. The shorter backoff only saves time.
WITHOUT_POLLING = """
from unittest.mock import patch
from app.cli import main
with (
    patch("app.realtime.hub._CONFIRM_SECONDS", 3600),
    patch("app.database.redis._BACKOFF_SECONDS", 0.2),
):
    main()
"""


class Rig:
    """The cluster, two servers that use it, and checks that they do."""

    def __init__(self, cluster, one, two, sql):
        self.cluster, self.one, self.two, self.sql = cluster, one, two, sql

    async def has_redis(self, expected):
        async def check():
            for api in (self.one, self.two):
                ready = await api.http.get(f"{api.server.base_url}/readyz")
                assert (ready.status_code, ready.json()["redis"]) == (200, expected)

        await eventually(check, TIMEOUT_SECONDS)

    @asynccontextmanager
    async def watched_thread(self):
        """Yields a new thread that has a subscriber on the second process."""
        key = unique("thread")
        async with subscribe(self.two, key, await self.two.cursor(key)) as reader:
            await self.one.signed_in().post(key, "first")
            row = await self.sql.fetchrow(
                "SELECT epoch, digest FROM threads, event_epoch WHERE key = $1", key
            )
            yield WatchedThread(self, key, reader, f"threadline:events:{row[0]}:{row[1].hex()}")

    async def shares_limits(self):
        async def check():
            user, key, outcomes = self.one.signed_in(), unique("limited"), []
            for api in [self.one] * POSTS + [self.two]:
                try:
                    outcomes.append((await user.through(api).post(key, unique("text")))["state"])
                except ApiError as error:
                    outcomes.append(error.code)
            assert outcomes == ["PUBLISHED"] * POSTS + ["RATE_LIMITED"]

        await eventually(check, TIMEOUT_SECONDS)

    async def counts_views(self):
        """Checks that a view is counted, and that its repeat on another process is not."""
        await self.one.signed_in().post(key := unique("viewed"))

        async def view():
            reader = self.one.signed_in()
            assert (await reader.mutate("recordView", "counted", key=key))["counted"]
            return reader

        async def is_flushed():
            counts = await self.two(COUNTS, key=key)
            assert counts == {"threadCounts": [{"views": 1, "comments": 1}]}

        reader = (await eventually(view, TIMEOUT_SECONDS)).through(self.two)
        assert not (await reader.mutate("recordView", "counted", key=key))["counted"]
        await eventually(is_flushed, TIMEOUT_SECONDS)


class WatchedThread:
    def __init__(self, rig, key, reader, channel):
        self.rig, self.key, self.reader, self.channel = rig, key, reader, channel.encode()

    async def receives_events_through(self, node):
        async def is_subscribed():
            assert node.subscribers(self.channel) == {self.channel: 1}

        async def read_to(body):
            while (await self.reader.next())["comment"]["body"] != body:
                pass

        async def is_received():
            # Until the first process has found the new owner too, what it announces is lost.
            await self.rig.one.signed_in().post(self.key, bodies.pop())
            await asyncio.wait([read_task], timeout=0.5)
            assert read_task.done()

        await eventually(is_subscribed, TIMEOUT_SECONDS)
        bodies = [unique("text") for _ in range(4 * TIMEOUT_SECONDS)]
        read_task = asyncio.create_task(read_to(bodies[-1]))
        try:
            await eventually(is_received, TIMEOUT_SECONDS)
            read_task.result()
        finally:
            read_task.cancel()


@pytest.fixture(scope="module")
async def rig(tmp_path_factory, stores, http):
    """Starts the servers, and posts a comment, before it starts the cluster."""
    async with empty_database(stores["database_url"]) as url, connected(url) as sql:
        with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
            settings = stores | {
                "command": (sys.executable, "-c", WITHOUT_POLLING),
                "database_url": url,
                "redis_url": cluster.url,
                "rate_limits": "on",
                "post_rate": f"{POSTS}/minute",
            }
            with serving(**settings) as first, serving(**settings) as second:
                apis = [Api(http, server.url, server=server) for server in (first, second)]
                rig = Rig(cluster, *apis, sql)
                await rig.one.signed_in().post("early")
                await rig.has_redis(False)
                cluster.start()
                await rig.has_redis(True)
                yield rig


async def test_events_travel_through_the_shard_of_their_thread(rig):
    cluster, owners = rig.cluster, set()
    async with AsyncExitStack() as stack:
        while len(owners) < 2:
            thread = await stack.enter_async_context(rig.watched_thread())
            owners.add(owner := cluster.owner(thread.channel))
            await thread.receives_events_through(owner)
            assert [node for node in cluster.nodes if node.subscribers(thread.channel)] == [owner]
    commands = {name for node in cluster.nodes for name in node.redis.info("commandstats")}
    assert {"cmdstat_spublish", "cmdstat_ssubscribe"} <= commands
    assert not {"cmdstat_publish", "cmdstat_subscribe"} & commands

    async def is_unsubscribed():
        assert not any(node.subscribers("*") for node in cluster.nodes)

    await eventually(is_unsubscribed)


async def test_limits_and_counters_are_shared(rig):
    await rig.shares_limits()
    await rig.counts_views()
    assert rig.cluster.keys("threadline:*:{counts*}:[0-9]*")


async def test_a_feed_is_made_from_indexes_in_the_cluster(rig):
    site = await Site.create(rig.one, rig.sql)
    fan, titles = site.user(), {f"About {topic}?" for topic in "abcd"}
    for topic in "abcd":
        await fan.follow(await site.topic(topic))
        await site.user().ask(f"About {topic}?", topics=[topic])
    await site.settled()
    feed = await fan.through(site.on(rig.two))("{ feed { nodes { question { title } } } }")
    assert {item["question"]["title"] for item in feed["feed"]["nodes"]} == titles
    assert len(rig.cluster.keys("threadline:*:activity:topic:*")) == len(titles)
    assert rig.cluster.keys("threadline:*:feed:*")


async def test_a_burst_waits_for_connections(rig):
    client = redis_cluster.Cluster(cluster_seeds(rig.cluster.url), connections=4, seconds=30)
    async with aclosing(client):
        commands = [client.incr("burst") for _ in range(50)]
        pipelines = [client.pipeline().incr("burst").execute() for _ in range(50)]
        await asyncio.gather(*commands, *pipelines)
        assert await client.get("burst") == b"100"


async def test_slots_move_to_a_new_node(rig):
    cluster, newcomer = rig.cluster, rig.cluster.nodes[4]
    async with rig.watched_thread() as thread:
        await thread.receives_events_through(cluster.owner(thread.channel))
        for name in (b"{counts0}", thread.channel):
            cluster.begin_move(name, newcomer)
            await rig.one.signed_in().mutate("recordView", "counted", key="early")
            cluster.finish_move(name, newcomer)
        await thread.receives_events_through(newcomer)
    await rig.counts_views()
    assert newcomer.redis.keys("*{counts0}*")


async def test_a_primary_hangs_and_dies_and_its_replica_takes_over(rig):
    cluster, replica = rig.cluster, rig.cluster.nodes[3]
    async with rig.watched_thread() as thread:
        primary = cluster.owner(thread.channel)
        await thread.receives_events_through(primary)
        replica.cluster("REPLICATE", primary.id)
        wait_until(lambda: replica.redis.info("replication")["master_link_status"] == "up")

        primary.process.send_signal(signal.SIGSTOP)
        try:
            assert (await rig.one.signed_in().post(thread.key))["state"] == "PUBLISHED"
        finally:
            primary.kill()
        await rig.has_redis(False)

        replica.cluster("FAILOVER", "TAKEOVER")
        await rig.has_redis(True)
        await thread.receives_events_through(replica)
    await rig.shares_limits()
    await rig.counts_views()


async def test_the_whole_cluster_dies_and_comes_back_empty(rig):
    cluster = rig.cluster
    async with rig.watched_thread() as thread:
        owner, nodes = cluster.owner(thread.channel), cluster.running
        await thread.receives_events_through(owner)
        cluster.close()
        await rig.has_redis(False)
        assert (await rig.one.signed_in().post(thread.key))["state"] == "PUBLISHED"
        for node in nodes:
            node.start()
        await thread.receives_events_through(owner)
    await rig.shares_limits()


async def test_a_url_gives_its_user_and_options_to_every_seed():
    url = "rediss+cluster://me:p%2Cw@one,[::1]:7001?ssl_cert_reqs=none"
    async with open_redis(load_settings(redis_url=url).redis_url) as redis:
        nodes = redis.client.startup_nodes
    assert [(node.host, node.port) for node in nodes] == [("one", 6379), ("::1", 7001)]
    for node in nodes:
        options = node.connection_kwargs
        assert node.connection_class is SSLConnection
        assert (options["username"], options["password"]) == ("me", "p,w")
        assert options["ssl_cert_reqs"] == "none"


@pytest.mark.parametrize("rest", ["", "one,", "one:port", "one/3", "one?colour=red"])
def test_a_bad_url_is_refused_without_its_password(rest):
    with pytest.raises(SetupError, match="--redis-url") as refused:
        load_settings(redis_url=f"redis+cluster://:hunter2@{rest}")
    assert "hunter2" not in str(refused.value)
