"""The moment between PostgreSQL announcing that it is ending a connection and closing it."""

import asyncio
from contextlib import AsyncExitStack, suppress

import asyncpg
import pytest

from app.database.pool import open_database
from app.domain.errors import Unavailable
from app.embedded.data_dir import with_servers
from app.settings import Settings
from app.store.health import ping

SOCKET = ".s.PGSQL.5432"


async def test_a_statement_on_a_closing_connection_is_unavailable_and_the_next_runs(tmp_path):
    has_hung_up, pumps = asyncio.Event(), []

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
        has_hung_up.set()

    async def relay_all_but_the_end(from_client, to_client):
        from_server, to_server = await asyncio.open_unix_connection(f"{socket_dir}/{SOCKET}")
        for reader, writer in ((from_client, to_server), (from_server, to_client)):
            pumps.append(asyncio.create_task(pump(reader, writer)))
            stack.callback(writer.close)

    async with AsyncExitStack() as stack:
        settings = Settings(data_dir=tmp_path, database_url=None, redis_url="redis://unused")
        url = stack.enter_context(with_servers(settings)).database_url
        socket_dir = (tmp_path / "run/postgres.socket-dir").read_text()
        sql = await asyncpg.connect(url)
        stack.push_async_callback(sql.close)
        relay = await asyncio.start_server(relay_all_but_the_end, "127.0.0.1", 0)
        stack.callback(relay.close)
        address = f"postgresql://threadline@127.0.0.1:{relay.sockets[0].getsockname()[1]}/postgres"
        async with open_database(address, 2, None) as db:
            await ping(db)
            await sql.execute("""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE application_name = 'threadline'""")
            await has_hung_up.wait()
            await asyncio.sleep(0.1)
            with pytest.raises(Unavailable):
                await ping(db)
            await ping(db)
    await asyncio.wait(pumps)
