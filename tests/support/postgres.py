"""PostgreSQL servers of a test's own: a primary, its streaming replicas, and PgBouncer."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from app.embedded.data_dir import CLUSTER, with_servers
from app.embedded.postgres import Postgres
from app.embedded.system_user import SystemUser
from app.settings import Settings
from tests.support.processes import descendants, free_ports, is_listening, postmaster_of, wait_until

ACCOUNT = SystemUser.unprivileged("nobody")


class Cluster:
    """One running PostgreSQL server."""

    def __init__(self, data_dir, url):
        self.data_dir, self.url = data_dir, url
        self.socket_dir = parse_qs(urlsplit(url).query)["host"][0]

    @property
    def log(self):
        return (self.data_dir / "run/postgres.log").read_text()


@contextmanager
def cluster(data_dir, replica_of=None):
    """Runs a PostgreSQL server: a primary, or a replica that logs every statement."""
    if replica_of:
        program = Postgres(replica_of.data_dir / CLUSTER, None).tool("pg_basebackup", ACCOUNT)
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        subprocess.run(
            [program, "-d", replica_of.url, "-D", data_dir / CLUSTER, *options], check=True
        )
        with (data_dir / CLUSTER / "postgresql.auto.conf").open("a") as configuration:
            configuration.write("log_statement = all\n")
    settings = Settings(data_dir=data_dir, database_url=None, redis_url="redis://unused")
    with with_servers(settings) as running:
        yield Cluster(data_dir, running.database_url)


@contextmanager
def frozen(data_dir):
    """Stops a server and all its processes with SIGSTOP until the block ends.

    Yields a function that resumes all of them except the backends of existing connections.
    """
    postmaster = postmaster_of(data_dir)
    os.kill(postmaster, signal.SIGSTOP)
    backends = descendants(postmaster)
    try:
        _signal_all(backends, signal.SIGSTOP)
        yield lambda: _signal_all(
            [postmaster, *(pid for pid in backends if not _serves_a_client(pid))], signal.SIGCONT
        )
    finally:
        _signal_all([*backends, postmaster], signal.SIGCONT)


def _serves_a_client(pid):
    return b"[local]" in Path(f"/proc/{pid}/cmdline").read_bytes()


def _signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@contextmanager
def pgbouncer(server, pool_size):
    """Runs PgBouncer in transaction mode in front of the server, and yields its URL."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("needs pgbouncer")
    [port] = free_ports(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pgbouncer.ini").write_text(f"""
[databases]
postgres = host={server.socket_dir} user=threadline
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = {pool_size}
; So that whatever relied on keeping its connection would fail.
server_round_robin = 1
""")
        ACCOUNT.chown(folder)
        command = [program, "--quiet", folder / "pgbouncer.ini"]
        with subprocess.Popen(command, **ACCOUNT.process_options) as process:
            try:
                wait_until(lambda: is_listening(port))
                yield f"postgresql://threadline@127.0.0.1:{port}/postgres"
            finally:
                process.kill()
