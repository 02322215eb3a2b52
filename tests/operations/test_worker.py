"""`threadline worker`, beside servers that run no jobs."""

import asyncio

import pytest

from tests.support.api import eventually
from tests.support.processes import threadline, working

pytestmark = pytest.mark.slow


async def test_workers_count_what_a_server_without_jobs_leaves(own_database, key):
    async with own_database(jobs="off") as (api, sql):
        comment = await api.signed_in().post(key)
        await api.signed_in().vote(comment)
        await asyncio.sleep(2)
        assert (await api.comment(comment))["score"] == 0
        assert await sql.fetchval("SELECT count(*) FROM job_turns") == 0

        async def is_counted():
            assert (await api.comment(comment))["score"] == 21
            assert await sql.fetchval("SELECT count(*) FROM outbox") == 0

        with working(**api.settings), working(**api.settings):
            await asyncio.gather(*(api.signed_in().vote(comment) for _ in range(20)))
            await eventually(is_counted, seconds=30)


async def test_packed_counts_are_mended_when_a_relay_dies_after_its_commit(own_database, key):
    async def shows(comments):
        counts = await api(
            "query($key: String!) { threadCounts(keys: [$key]) { comments } }", key=key
        )
        assert counts["threadCounts"] == [{"comments": comments}]

    async with own_database(jobs="off", upkeep_seconds=1) as (api, sql):
        await sql.execute("INSERT INTO job_turns VALUES ('repack', now(), now())")
        await api.signed_in().post(key, "first")
        await shows(1)
        await api.signed_in().post(key, "second")
        await sql.execute("DELETE FROM outbox")
        await shows(1)
        with working(**api.settings):
            await eventually(lambda: shows(2), seconds=30)


def test_a_worker_refuses_settings_that_its_jobs_cannot_use(stores):
    result = threadline("worker", **stores, smtp_url="smtp://127.0.0.1:1")
    assert result.returncode == 1
    assert "MAIL_FROM" in result.stderr
