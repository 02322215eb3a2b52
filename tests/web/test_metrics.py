"""Prometheus metrics across worker processes, queues and outages."""

import os
import signal
from contextlib import AsyncExitStack
from pathlib import Path

import httpx
import pytest

from tests.support.api import Api, eventually, refusal
from tests.support.live import SSE, subscribe
from tests.support.metrics import Metrics
from tests.support.processes import SECRET, descendants, postmaster_of, serving, working
from tests.support.sites import HELD

pytestmark = pytest.mark.slow


def workers_of(server):
    pids = descendants(server.process.pid)
    return [pid for pid in pids if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text()]


async def test_the_api_does_not_serve_metrics(api, http):
    assert (await http.get(f"{api.server.base_url}/metrics")).status_code == 404


async def test_totals_cover_all_workers_and_outlive_them(start_server, http, key):
    async with (
        start_server(workers=2, metrics_port=0) as api,
        httpx.AsyncClient(headers={"connection": "close"}, timeout=60) as client,
    ):
        metrics, reader = Metrics(http, api.server.process), Api(client, api.url)
        assert metrics.url.startswith("http://127.0.0.1:")
        await metrics.become({"processes": 2})
        for frozen in workers_of(api.server):
            os.kill(frozen, signal.SIGSTOP)  # The other worker must respond.
            try:
                for _ in range(3):
                    await reader.thread(key)
                await refusal(reader.post(key))
            finally:
                os.kill(frozen, signal.SIGCONT)
        await refusal(reader("{ nonsense }"))
        counted = {
            "requests_total query ok": 6,
            "request_seconds_count query": 6,
            "requests_total mutation refused": 2,
            "requests_total unread refused": 1,
            "kept_pages_total miss": 2,
            "kept_pages_total hit": 4,
        }
        await metrics.become(counted)
        await reader.signed_in(role="moderator").thread(key)
        await metrics.become({"kept_pages_total own": 1})

        async with AsyncExitStack() as stack:
            cursor = await reader.signed_in().cursor(key)
            live = await stack.enter_async_context(subscribe(reader, key, cursor))
            await stack.enter_async_context(subscribe(reader, key, cursor, transport=SSE))
            open_now = {"sockets": 1, "event_streams": 1, "subscriptions": 2}
            await metrics.become(open_now | {"requests_total subscription ok": 2})
            await reader.signed_in().post(key)
            await live.next()

            async def has_timed_the_event():
                found = await metrics.read()
                assert found["event_lag_seconds_count"] > 0
                assert found["event_lag_seconds_sum"] < 60
                return found

            before = await eventually(has_timed_the_event)
            for pid in workers_of(api.server):
                os.kill(pid, signal.SIGKILL)
            after = await metrics.become(dict.fromkeys(open_now, 0) | {"processes": 2})
            assert [name for name in counted if after[name] < before[name]] == []


async def test_queues_a_worker_and_outages_are_shown(http, tmp_path, key):
    settings = {"data_dir": tmp_path, "jwt_secret": SECRET, "classifier": "off", "metrics_port": 0}
    with serving(**settings, jobs="off") as server:
        api, metrics = Api(http, server.url), Metrics(http, server.process)
        await api.signed_in().vote(await api.signed_in().post(key))
        await api.signed_in().post(key, HELD)
        up = {"postgresql_up": 1, "redis_up": 1}
        found = await metrics.become(up | {"queue_depth votes": 1, "queue_depth reviews": 1})
        assert found["flush_lag_seconds"] > 0
        assert found["queue_depth outbox"] > 0
        assert found["queue_lag_seconds outbox"] > 0

        with working(**settings) as worker:
            drained = {"queue_depth votes": 0, "queue_depth outbox": 0, "flush_lag_seconds": 0}
            await Metrics(http, worker).become(drained | {"processes": 1})

        postgres = postmaster_of(tmp_path)
        os.kill(postgres, signal.SIGSTOP)
        try:
            found = await metrics.become(up | {"postgresql_up": 0})
            assert found["requests_total mutation ok"] == 3
            assert "queue_depth votes" not in found
        finally:
            os.kill(postgres, signal.SIGCONT)
        await metrics.become(up)
