"""`threadline backup` and `threadline restore`, on the embedded database."""

import stat
from types import SimpleNamespace
from zipfile import ZipFile

import asyncpg
import pytest
from pogo_core.util import migrate

from app.database.statements import SQL_DIR
from app.embedded.data_dir import with_servers
from app.settings import Settings
from tests.support.api import Api, bodies
from tests.support.live import subscribe
from tests.support.processes import serving, threadline

pytestmark = pytest.mark.slow

KEY = "backed up"


@pytest.fixture(scope="module")
async def saved(tmp_path_factory, http):
    """A backup that was made beside a server, which then took one more comment."""
    folder = tmp_path_factory.mktemp("backup")
    settings, file = {"data_dir": folder / "data", "classifier": "off"}, folder / "saved.zip"
    with serving(**settings) as server:
        secret = (folder / "data" / "jwt-secret").read_text()
        alice = Api(http, server.url).signed_in("alice", secret=secret)
        comment = await alice.post(KEY, "before")
        cursor = await alice.cursor(KEY)
        result = threadline("backup", file, **settings)
        assert result.returncode == 0, result.stderr
        await alice.post(KEY, "after")
        beside_server = threadline("restore", file, "--force", **settings)
    return SimpleNamespace(**locals())


def assert_refused(result, words):
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert words in result.stderr


def test_a_backup_is_private(saved):
    assert stat.S_IMODE(saved.file.stat().st_mode) == 0o600


def test_data_is_not_replaced_while_in_use_or_without_force(saved):
    assert_refused(saved.beside_server, "stop it first")
    assert_refused(threadline("restore", saved.file, **saved.settings), "--force")


def test_a_bad_file_loses_nothing(saved, tmp_path):
    (cut := tmp_path / "cut").write_bytes(saved.file.read_bytes()[:-100])
    assert_refused(threadline("restore", cut, "--force", **saved.settings), "damaged")
    with ZipFile(saved.file) as whole, ZipFile(short := tmp_path / "short", "w") as half:
        half.writestr("manifest.json", whole.read("manifest.json"))
        half.writestr("jwt-secret", "another")
        half.writestr("database.dump", whole.read("database.dump")[:-2000])
    assert_refused(threadline("restore", short, "--force", **saved.settings), "pg_restore")
    assert '"body":"after"' in threadline("export", **saved.settings).stdout
    assert (saved.folder / "data" / "jwt-secret").read_text() == saved.secret


async def test_restoring_keeps_ids_and_tokens_and_resyncs_readers(saved, http, tmp_path):
    (data_dir := tmp_path / "data").mkdir()
    (data_dir / "postgres").mkdir()
    (data_dir / "postgres" / "ruined").touch()
    (data_dir / "jwt-secret").write_text("another")
    result = threadline("restore", saved.file, "--force", data_dir=data_dir)
    assert result.returncode == 0, result.stderr
    assert {path.name for path in data_dir.iterdir()} == {"postgres", "jwt-secret", "run"}
    assert stat.S_IMODE((data_dir / "jwt-secret").stat().st_mode) == 0o600
    with serving(data_dir=data_dir, classifier="off") as server:
        alice = Api(http, server.url, saved.alice.bearer)
        assert await alice.whole_tree(KEY) == [saved.comment]
        async with subscribe(alice, KEY, saved.cursor) as reader:
            assert (await reader.next())["type"] == "Resync"
        await alice.post(KEY, "again")
        assert bodies(await alice.whole_tree(KEY, sort="OLD")) == ["before", "again"]


async def test_an_older_backup_is_migrated(tmp_path):
    (migrations := tmp_path / "migrations").mkdir()
    (migrations / "0001_core.sql").write_bytes((SQL_DIR / "migrations/0001_core.sql").read_bytes())
    old, new, file = tmp_path / "old", tmp_path / "new", tmp_path / "old.zip"
    unused = f"unix://{tmp_path}/no-redis"
    with with_servers(Settings(data_dir=old, database_url=None, redis_url=unused)) as running:
        connection = await asyncpg.connect(running.database_url)
        await migrate.apply(connection, migrations, schema_name="public")
        await connection.execute("INSERT INTO sites (slug) VALUES ('older')")
        await connection.close()
        assert threadline("backup", file, data_dir=old).returncode == 0
    assert threadline("restore", file, data_dir=new).returncode == 0
    with with_servers(Settings(data_dir=new, database_url=None, redis_url=unused)) as running:
        connection = await asyncpg.connect(running.database_url)
        assert await connection.fetchval(
            "SELECT viewers_version = 0 FROM sites WHERE slug = 'older'"
        )
        await connection.close()


def test_there_must_be_an_embedded_database(tmp_path):
    file, elsewhere = tmp_path / "file", f"postgresql:///comments?host={tmp_path}"
    assert_refused(threadline("backup", file, database_url=elsewhere), "pg_dump")
    assert_refused(threadline("restore", file, database_url=elsewhere), "pg_restore")
    assert_refused(threadline("backup", file, data_dir=tmp_path / "none"), "no database")
    assert list(tmp_path.iterdir()) == []
