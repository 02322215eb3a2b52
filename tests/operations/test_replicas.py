"""Reads from real streaming replicas that lag or hang, and from a database that is no replica."""

import asyncio
import random
from contextlib import asynccontextmanager

import asyncpg
import pytest

from tests.realtime.test_promise import check_page_plus_events
from tests.support import postgres
from tests.support.api import Api, bodies, eventually, refusal, unique
from tests.support.doctor import doctor
from tests.support.live import subscribe
from tests.support.metrics import Metrics
from tests.support.processes import serving
from tests.support.sites import Site

pytestmark = pytest.mark.slow

PAGE = "eventCursor tree { comments { body viewerVote } }"
LOCKS = "SELECT granted FROM pg_locks WHERE relation = 'comments'::regclass AND mode = $1"


class Rig:
    """Two servers that use one primary and its replica."""

    def __init__(self, servers, sql, replica, replica_sql, settings):
        self.settings = settings
        self.servers, self.sql, self.replica, self._replica_sql = servers, sql, replica, replica_sql

    @asynccontextmanager
    async def lagging(self):
        await self._replica_sql.execute("SELECT pg_wal_replay_pause()")
        try:
            yield
        finally:
            await self._replica_sql.execute("SELECT pg_wal_replay_resume()")

    async def has_lock(self, mode, is_granted):
        assert (is_granted,) in map(tuple, await self._replica_sql.fetch(LOCKS, mode))

    async def serves(self, reader, key, table):
        """Waits until an uncached read's statements on the table go to the replica."""

        async def is_used():
            before = len(self.replica.log)
            await reader.thread(key, f"{unique('a').replace('-', '')}: id {PAGE}")
            assert f"FROM {table}" in self.replica.log[before:]

        await eventually(is_used, seconds=30)


@pytest.fixture(scope="module")
async def rig(stores, http, tmp_path_factory):
    with (
        postgres.cluster(tmp_path_factory.mktemp("primary")) as primary,
        postgres.cluster(tmp_path_factory.mktemp("replica"), replica_of=primary) as replica,
    ):
        # The first replica URL names an unrelated database, which must never be read.
        urls = {
            "database_url": primary.url,
            "replica_urls": f"{stores['database_url']} {replica.url}",
        }
        with serving(**stores | urls) as one, serving(**stores | urls, metrics_port=0) as two:
            connections = [await asyncpg.connect(each.url) for each in (primary, replica)]
            servers = [Api(http, server.url, server=server) for server in (one, two)]
            yield Rig(servers, connections[0], replica, connections[1], stores | urls)
            await asyncio.gather(*(connection.close() for connection in connections))


async def test_pages_and_viewers_votes_are_read_from_the_replica(rig, key):
    await (alice := rig.servers[0].signed_in()).post(key)
    await rig.serves(rig.servers[1], key, "comments")
    await rig.serves(alice, key, "votes")


async def test_a_replica_that_lags_hides_no_write_and_shows_no_deleted_text(rig, key):
    one, two = rig.servers
    alice, bob = one.signed_in(), one.signed_in()
    doomed, liked = await alice.post(key, "doomed"), await bob.post(key, "liked")
    await rig.serves(alice.through(two), key, "comments")
    async with subscribe(two, key, await two.cursor(key)) as reader, rig.lagging():
        await alice.delete(doomed)
        await alice.edit(await alice.post(key, "new"), "edited")
        assert [(await reader.next())["comment"]["body"] for _ in range(3)][::2] == [None, "edited"]
        await alice.vote(liked)
        assert (await alice.through(two).thread(key, PAGE))["tree"]["comments"] == [
            {"body": "liked", "viewerVote": "UP"},
            {"body": "edited", "viewerVote": "NONE"},
        ]
        assert await two('{ search(text: "doomed") { nodes { id } } }') == {"search": {"nodes": []}}
    await rig.serves(two, key, "comments")


async def test_a_page_plus_its_events_equals_a_fresh_page_as_the_lag_comes_and_goes(rig, key):
    async def stutter():
        rng = random.Random(0)
        while not is_over.is_set():
            async with rig.lagging():
                await asyncio.sleep(rng.uniform(0, 0.15))
            await asyncio.sleep(rng.uniform(0, 0.3))

    site, is_over = await Site.create(rig.servers[0], rig.sql), asyncio.Event()
    stuttering, before = asyncio.create_task(stutter()), len(rig.replica.log)
    try:
        await check_page_plus_events(site, *rig.servers, key, seed=0)
    finally:
        is_over.set()
        await stuttering
    assert "FROM comments" in rig.replica.log[before:]


async def test_reads_go_on_while_the_replica_hangs(rig, key):
    alice = rig.servers[0].signed_in()
    await alice.post(key, "before")
    await rig.serves(alice, key, "comments")
    with postgres.frozen(rig.replica.data_dir):
        await alice.post(key, "meanwhile")
        assert bodies((await alice.tree(key, sort="OLD"))["comments"]) == ["before", "meanwhile"]
    await rig.serves(alice, key, "comments")


async def test_a_read_that_waits_on_the_replica_does_not_hold_up_sigterm(rig, http, key):
    async def is_waiting():
        # Each attempt starts a new read, because a read can fall back on the primary.
        reads.append(asyncio.create_task(refusal(api.thread(key, f"a{len(reads)}: id {PAGE}"))))
        await asyncio.sleep(1)
        await rig.has_lock("AccessShareLock", is_granted=False)

    with serving(**rig.settings, jobs="off") as server:
        api, reads = Api(http, server.url), []
        await api.signed_in().post(key)
        await rig.serves(api, key, "comments")
        async with rig.sql.transaction():
            await rig.sql.execute("LOCK TABLE comments; SELECT pg_switch_wal()")
            await eventually(lambda: rig.has_lock("AccessExclusiveLock", is_granted=True))
            await eventually(is_waiting, seconds=30)
            assert await asyncio.to_thread(server.stop) == 0
        assert {error.code for error in await asyncio.gather(*reads)} == {"UNAVAILABLE"}


async def test_the_metrics_and_the_doctor_tell_of_a_replica_that_is_not_used(rig, http, key):
    async def diagnosis(*urls):
        return (await doctor(**rig.settings | {"replica_urls": " ".join(urls)}))[1]["replicas"]

    api = rig.servers[1]
    metrics = Metrics(http, api.server.process)
    assert (await diagnosis(rig.replica.url))[0] == "ok"
    verdict, message = await diagnosis(rig.replica.url, rig.settings["database_url"])
    assert (verdict, message.partition(".")[0]) == (
        "FAIL",
        "Number 2 does not follow this database",
    )

    await api.signed_in().post(key)
    await rig.serves(api, key, "comments")
    async with rig.lagging():
        await api.signed_in().post(key)
        assert (await diagnosis(rig.replica.url))[0] == "warn"
        before = await metrics.read()
        await api.thread(key, "commentCount")
        await metrics.become({"reads_total primary": before["reads_total primary"] + 1})
    assert before["reads_total replica"] > 0
