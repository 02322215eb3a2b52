"""`threadline doctor`, on sound and broken setups."""

import asyncio
import socket

from tests.support.databases import connected, empty_database
from tests.support.doctor import doctor
from tests.support.processes import threadline


def verdicts(findings, *names):
    return [findings[name][0] for name in names]


async def test_a_sound_setup_passes(stores, api):
    code, found = await doctor(**stores)
    checks = ("secret", "migrations", "clock", "jobs", "redis", "pub/sub", "proxies")
    assert set(verdicts(found, *checks)) == {"ok"}, found
    assert found["settings"] == ("warn", "RATE_LIMITS is off. Turn it on, except for a load test.")
    # Other tests leave old rows in the shared database.
    assert code == (found["backlogs"][0] == "FAIL"), found


async def test_it_starts_and_creates_nothing(tmp_path):
    code, found = await doctor(data_dir=tmp_path / "new", classifier="off", THREADLINE_WORKER=2)
    assert (code, verdicts(found, "postgresql", "jobs", "redis")) == (0, ["skip"] * 3)
    assert "No such setting: THREADLINE_WORKER." in found["settings"][1]
    assert list(tmp_path.iterdir()) == []


async def test_it_goes_on_past_failures_and_prints_no_password(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"user:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        code, found = await doctor(
            data_dir=tmp_path,
            database_url=f"postgresql://{address}/comments",
            redis_url=f"redis://{address}",
            smtp_url=f"smtp://{address}",
            mail_from="comments@example.com",
            public_url="https://comments.example.com",
            jwt_secret="hunter2",
            trusted_proxies="0.0.0.0/0",
            classifier="on",
            classifier_model=tmp_path,
            max_sockets=2**40,
        )
    failed = [name for name, (verdict, _) in found.items() if verdict == "FAIL"]
    assert (code, failed) == (1, ["secret", "postgresql", "redis", "mail", "classifier", "proxies"])
    assert verdicts(found, "migrations", "pub/sub", "open files") == ["skip", "skip", "warn"]
    assert "hunter2" not in str(found)


def test_a_password_that_breaks_its_url_is_not_printed():
    result = threadline("doctor", redis_url="redis://user:hunter2/x@127.0.0.1")
    assert (result.returncode, "hunter2" in result.stderr) == (1, False)
    assert "THREADLINE_REDIS_URL" in result.stderr


async def test_it_follows_a_database_from_new_to_neglected(stores):
    async with empty_database(stores["database_url"]) as url, connected(url) as db:
        own = stores | {"database_url": url}
        code, found = await doctor(**own)
        assert (code, verdicts(found, "migrations", "backlogs")) == (0, ["warn", "skip"]), found
        assert not await db.fetch("SELECT FROM pg_tables WHERE schemaname = 'public'")

        assert (await asyncio.to_thread(threadline, "site", **own)).returncode == 0
        await db.execute(
            """INSERT INTO job_turns VALUES ('trim', now() - interval '1 hour', now());
            INSERT INTO votes (thread_id, number, user_id, value, weight, voted_at)
            VALUES (1, 1, 1, 1, 100, now() - interval '1 hour')"""
        )
        code, found = await doctor(**own, workers=1000)
        assert (code, verdicts(found, "jobs", "backlogs", "connections")) == (1, ["FAIL"] * 3)
        assert "The oldest in votes is 36" in found["backlogs"][1]

        await db.execute(
            """INSERT INTO _pogo_migration (migration_hash, migration_id, schema_name, applied)
            VALUES ('x', '9999_later', 'public', now())"""
        )
        code, found = await doctor(**own)
        assert (code, found["migrations"][0]) == (1, "FAIL")
        assert "9999_later" in found["migrations"][1]
