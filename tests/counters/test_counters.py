"""Counters. Most tests share a database whose views are flushed only when a test asks."""

import asyncio
import contextvars
from contextlib import asynccontextmanager
from functools import partial

import pytest
from redis.asyncio.connection import AbstractConnection
from redis.crc import key_slot
from redis.exceptions import ConnectionError

from app.actions.counters.flush_views import flush_views
from app.counters import buckets, pending, reader
from app.counters.shards import BUCKET_THREADS
from app.database import redis
from app.domain.counters.records import MAX_COUNT, Counts, CountsSnapshot
from app.domain.ids import comment_id
from app.services import open_services
from app.settings import Settings
from app.store.counters import thread_counts
from tests.support.api import eventually, refusal, unique
from tests.support.counts import COUNTS, FIELDS, view
from tests.support.databases import connected, database_like
from tests.support.local import in_process
from tests.support.sites import HELD, Site


class Killed(BaseException):
    pass


class Rig:
    """The app in this process, and the services of another process that flushes."""

    def __init__(self, settings, api, sql, services):
        self.settings, self.api, self.sql, self.services = settings, api, sql, services
        self.redis = services.redis.client
        self.flush = partial(flush_views, services)

    async def keys(self, pattern="*"):
        prefix = redis.key_prefix(await thread_counts.epoch(self.services.db))
        return await self.redis.keys(f"{prefix}:{pattern}")

    async def wipe(self):
        await self.redis.delete(*await self.keys())

    async def expire_buckets(self):
        for name in (names := await self.keys("{*}:[0-9]*")):
            assert await self.redis.pttl(name) > 0
            await self.redis.pexpire(name, 0)
        assert names

    async def id_of(self, key):
        return await self.sql.fetchval("SELECT thread_id FROM thread_keys WHERE key = $1", key)

    @asynccontextmanager
    async def another(self, **settings):
        async with in_process(**self.settings | settings) as api:
            yield api


@pytest.fixture(scope="module")
async def rig(stores):
    async with database_like(stores["database_url"]) as url, connected(url) as own:
        settings = stores | {
            "database_url": url,
            "counter_flush_seconds": 10**9,
            "page_cache_mb": 0,
        }
        await own.execute("INSERT INTO job_turns VALUES ('views', now(), now())")
        async with in_process(**settings) as api, open_services(Settings(**settings)) as services:
            yield Rig(settings, api, own, services)


@pytest.fixture
async def own_site(rig):
    return await Site.create(rig.api, rig.sql)


@pytest.fixture
def cost(statements_of, monkeypatch):
    """Returns a function that awaits a call: (result, SQL statements, Redis round trips)."""
    send, sent = AbstractConnection.send_packed_command, contextvars.ContextVar("sent")

    async def recorded_send(connection, command, *arguments, **options):
        sent.get([]).append(command)
        await send(connection, command, *arguments, **options)

    monkeypatch.setattr(AbstractConnection, "send_packed_command", recorded_send)

    async def run(call):
        sent.set(trips := [])
        result, statements = await statements_of(call)
        return result, len(statements), len(trips)

    return run


async def share(api, key):
    return (await api.mutate("recordShare", "counted", key=key))["counted"]


async def read(api, *keys):
    return [Counts(**each) for each in (await api(COUNTS, keys=keys))["threadCounts"]]


async def views_of(api, *comments):
    return [(await api.comment(comment, "views"))["views"] for comment in comments]


async def becomes(api, key, expected):
    async def check():
        assert await read(api, key) == [expected]

    await eventually(check)


async def test_each_reader_counts_once_in_a_window(rig, own_site, key):
    user, anonymous = own_site.user(), own_site.reader
    first, second = await user.post(key), await user.post(key)
    assert [await view(api, key, first) for api in (user, anonymous, user)] == [True, True, False]
    assert not await view(anonymous, key, first, second, second)
    assert [await share(user, key), await share(user, key)] == [True, False]
    await rig.flush()
    expected = Counts(comments=2, views=2, shares=1)
    assert await read(anonymous, key) == [expected]
    thread = await anonymous.thread(key, f"counts {{ key {FIELDS} }}")
    assert thread["counts"] == {"key": key, **expected._asdict()}
    assert await views_of(anonymous, first, second) == [2, 1]

    seen = await rig.keys(f"*:seen:{await rig.id_of(key)}:*")
    assert [await rig.redis.ttl(name) > 0 for name in seen] == [True, True]
    assert b"127.0.0.1" not in b" ".join(seen)
    async with rig.another(view_window_seconds=0.01) as brief:
        await asyncio.sleep(0.02)
        assert await view(own_site.on(brief).with_token(user.bearer), key)


async def test_100_threads_cost_one_statement_cold_and_one_round_trip_hot(rig, cost, monkeypatch):
    monkeypatch.setattr(reader, "_ABSENCE_SECONDS", 3600)
    keys = [unique("spread") for _ in range(99)]
    for key in keys:
        await rig.sql.execute(
            f"SELECT setval('thread_ids', nextval('thread_ids') + {BUCKET_THREADS})"
        )
        await view(rig.api, key)
    await rig.flush()
    await rig.wipe()
    keys.append(unique("no-thread"))
    expected = [Counts(views=1)] * 99 + [Counts()]
    async with rig.another() as api:
        assert (await cost(read(api, *keys)))[:2] == (expected, 1)
        assert await cost(read(api, *keys)) == (expected, 0, 1)
        for lose in (rig.expire_buckets, rig.wipe):
            await lose()
            assert (await cost(read(api, *keys)))[:2] == (expected, 1)
            assert await cost(read(api, *keys)) == (expected, 0, 1)


async def test_every_script_keeps_to_one_hash_slot(rig, key, monkeypatch):
    pack, slots = AbstractConnection.pack_command, []

    def recorded_pack(connection, name, *arguments):
        if name == "EVAL":
            slots.append({key_slot(each.encode()) for each in arguments[2 : 2 + int(arguments[1])]})
        return pack(connection, name, *arguments)

    monkeypatch.setattr(AbstractConnection, "pack_command", recorded_pack)
    await view(rig.api, key)
    await rig.flush()
    assert set(map(len, slots)) == {1}


async def test_the_views_of_a_page_of_answers_cost_one_statement(own_site, cost, key):
    user = own_site.user()
    for number in range(3):
        await user.post(key, f"reply {number}", await user.post(key, f"answer {number}"))
    without, with_views = [
        (await cost(own_site.reader.thread(key, f"tree {{ comments {{ {fields} }} }}")))[1]
        for fields in ("id", "id views")
    ]
    assert with_views == without + 1


async def test_a_hot_thread_is_one_row_write_a_flush(rig, own_site, key):
    await view(own_site.reader, key)
    await rig.flush()
    state = """SELECT version, threads.xmin::text, last_sequence
        FROM thread_counts JOIN threads ON id = thread_id WHERE key = $1"""
    version, *thread = await rig.sql.fetchrow(state, key)
    await asyncio.gather(*(view(own_site.user(), key) for _ in range(20)))
    await asyncio.gather(*(rig.flush() for _ in range(4)))
    assert list(await rig.sql.fetchrow(state, key)) == [version + 1, *thread]
    assert await read(own_site.reader, key) == [Counts(views=21)]


@pytest.mark.parametrize(
    ("module", "step"),
    [
        (pending, "claim"),
        (thread_counts, "add"),
        (buckets, "lease"),
        (buckets, "store"),
        (pending, "drop"),
    ],
)
async def test_a_flush_killed_after_any_step_counts_all_once(
    rig, own_site, key, monkeypatch, module, step
):
    answer, run = await own_site.user().post(key), getattr(module, step)
    await view(own_site.user(), key, answer)

    async def fatal(*arguments):
        result = await run(*arguments)
        if asyncio.current_task() is flush:
            raise Killed
        return result

    with monkeypatch.context() as patch:
        patch.setattr(module, step, fatal)
        with pytest.raises(Killed):
            await (flush := asyncio.create_task(rig.flush()))
    await view(own_site.user(), key, answer)
    for _ in range(2):
        await asyncio.gather(rig.flush(), rig.flush())
    assert await read(own_site.reader, key) == [Counts(comments=1, views=2)]
    assert await views_of(own_site.reader, answer) == [2]
    assert await rig.keys("*:batch") == []


@asynccontextmanager
async def stalled_after(monkeypatch, module, step, call):
    """Runs the call until `module.step` returns, and pauses it there until the block ends."""
    run, has_stalled, may_resume = getattr(module, step), asyncio.Event(), asyncio.Event()

    async def stalling(*arguments):
        result = await run(*arguments)
        if not has_stalled.is_set():
            has_stalled.set()
            await may_resume.wait()
        return result

    monkeypatch.setattr(module, step, stalling)
    task = asyncio.create_task(call)
    await asyncio.wait_for(has_stalled.wait(), 10)
    try:
        yield
    finally:
        may_resume.set()
        await task


async def test_a_stalled_flush_neither_repeats_nor_drops_a_batch(rig, own_site, key, monkeypatch):
    await view(own_site.user(), key)
    async with stalled_after(monkeypatch, pending, "claim", rig.flush()):
        for _ in range(2):
            await rig.flush()
            await view(own_site.user(), key)
        await pending.claim(rig.redis, await thread_counts.epoch(rig.services.db))
    await rig.flush()
    assert await read(own_site.reader, key) == [Counts(views=3)]


@pytest.mark.parametrize("loss", [None, "expire_buckets", "wipe"])
async def test_a_late_loader_lowers_no_count(rig, own_site, key, monkeypatch, loss):
    api = own_site.reader
    await view(api, key)
    await rig.flush()
    await rig.wipe()
    async with stalled_after(monkeypatch, thread_counts, "by_digest", read(api, key)):
        await view(own_site.user(), key)
        await rig.flush()
        assert await read(api, key) == [Counts(views=2)]
        if loss:
            await getattr(rig, loss)()
    assert await read(api, key) == [Counts(views=2)]


async def test_versions_wrap_around(rig):
    for version, views, expected in ((2**32 - 1, 1, 1), (2**32, 2, 2), (2**32 - 1, 1, 2)):
        snapshot = CountsSnapshot(1, version, False, Counts(views=views))
        await buckets.store(rig.redis, 1, await buckets.lease(rig.redis, 1), [snapshot], 60)
        assert await buckets.read(rig.redis, 1, [1]) == {1: Counts(views=expected)}


async def test_comments_and_follows_rise_and_fall_and_counts_saturate(rig, own_site, key):
    user = own_site.user()
    comment = await user.post(key)
    assert await read(user, key) == [Counts(comments=1)]
    id = await rig.id_of(key)
    for change, follows in ((2, 2), (-1, 1)):
        async with rig.services.db.transaction() as db:
            await thread_counts.add_follows(db, id, change)
        await rig.services.counters.refresh([id])
        assert await read(user, key) == [Counts(comments=1, follows=follows)]
    await user.delete(comment)
    await becomes(user, key, Counts(follows=1))

    await rig.sql.execute("UPDATE thread_counts SET views = $2 WHERE thread_id = $1", id, MAX_COUNT)
    await view(user, key)
    await rig.flush()
    assert await read(user, key) == [Counts(views=MAX_COUNT, follows=1)]


async def test_a_merge_moves_what_is_flushed_and_what_is_pending(rig, own_site):
    source, target, renamed = unique("source"), unique("target"), unique("renamed")
    user, api = own_site.user(), own_site.reader
    stayed, moved = await user.post(target, "stays"), await user.post(source, "moves")
    await view(user, target, stayed)
    await view(user, source, moved)
    await share(user, source)
    await rig.flush()
    assert await read(api, source, target) == [Counts(1, 1, 0, 1), Counts(1, 1, 0, 0)]
    await view(api, source, moved)
    await share(api, source)

    await own_site.moderator.mutate("mergeThreads", "__typename", key=source, intoKey=target)
    await own_site.moderator.mutate("changeThreadKey", "__typename", key=target, newKey=renamed)
    await becomes(api, source, Counts(2, 2, 0, 1))
    await view(own_site.user(), source, moved)
    await rig.flush()
    assert await read(api, source, target, renamed) == [Counts(2, 4, 0, 2)] * 3
    assert await views_of(api, stayed, moved) == [1, 3]


async def test_only_public_answers_of_the_thread_count(rig, own_site, key):
    user, foreigner = own_site.user(), (await Site.create(rig.api, rig.sql)).user()
    answer, removed = await user.post(key, "answer"), await user.post(key, "removed")
    await own_site.decide(removed, "REMOVE")
    others = [removed, await user.post(key, HELD), await user.post(key, "reply", answer)]
    others.append(await user.post(unique("elsewhere")))
    missing = {"id": comment_id(await rig.id_of(key), 99)}
    assert await view(own_site.moderator, key, answer, missing, *others)
    assert await view(foreigner, key, answer)
    await rig.flush()
    assert await views_of(own_site.moderator, answer, *others) == [1, 0, 0, 0, 0]
    assert await read(user, key) == [Counts(comments=2, views=1)]
    await own_site.decide(answer, "REMOVE")
    assert await views_of(own_site.reader, answer) == [0]


async def test_bad_input_and_scopes(own_site, key):
    api = own_site.reader
    response = (await api.send(COUNTS, keys=[" ", key])).json()
    assert response["data"]["threadCounts"] == [None, Counts()._asdict()]
    assert [error["extensions"]["code"] for error in response["errors"]] == ["BAD_INPUT"]
    for field, call in (
        ("keys", read(api, *[key] * 101)),
        ("key", view(api, "")),
        ("key", share(api, "  ")),
        ("answerIds", view(api, key, {"id": "nonsense"})),
        ("answerIds", view(api, key, *[{"id": comment_id(1, 1)}] * 101)),
    ):
        assert (await refusal(call)).field == field
    for record in (view, share):
        assert (await refusal(record(await own_site.partner("READ"), key))).code == "FORBIDDEN"
        assert await record(await own_site.partner("WRITE"), key)


async def test_views_and_the_threads_that_they_create_are_rate_limited(rig, own_site, key):
    rates = {"view_rate": "4/hour", "first_view_rate": "1/hour", "site_first_view_rate": "2/hour"}
    async with rig.another(rate_limits=True, **rates) as server:
        api, never = own_site.on(server), unique("never")
        assert await view(api, key)
        assert (await refusal(view(api, never))).code == "RATE_LIMITED"
        assert await view(api.signed_in(), unique("second"))
        assert (await refusal(share(api.signed_in(), never))).code == "RATE_LIMITED"
        assert await rig.id_of(never) is None
        assert await view(api.signed_in(role="moderator"), unique("third"))
        assert [await share(api, key), await share(api, key)] == [True, False]
        assert (await refusal(share(api, key))).code == "RATE_LIMITED"


async def test_without_redis_reads_go_on_and_what_it_missed_heals(
    rig, own_site, key, monkeypatch, cost
):
    user = own_site.user()
    await user.post(key, "first")
    await view(user, key)
    await rig.flush()

    async def refuse(*arguments):
        raise ConnectionError

    with monkeypatch.context() as patch:
        patch.setattr(redis, "_BACKOFF_SECONDS", 0)
        for module, step in ((buckets, "read"), (buckets, "lease"), (pending, "record")):
            patch.setattr(module, step, refuse)
        await user.post(key, "second")
        assert not await view(own_site.reader, key)
        assert await read(user, key) == [Counts(comments=2, views=1)]
        await own_site.settled()
    epoch, id = await thread_counts.epoch(rig.services.db), await rig.id_of(key)

    async def has_healed():
        assert await buckets.read(rig.redis, epoch, [id]) == {id: Counts(comments=2, views=1)}

    await eventually(has_healed)
