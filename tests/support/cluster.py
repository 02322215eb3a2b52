"""A real Valkey cluster on loopback, with a password."""

import subprocess
from contextlib import suppress

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.retry import Retry

from app.embedded.system_user import SystemUser
from app.embedded.valkey import Valkey
from tests.support.processes import free_ports, wait_until

PASSWORD = "a,p@ssword"


class Node:
    """One Valkey process of the cluster."""

    def __init__(self, folder, port, bus_port):
        self.port, self.bus_port, self.process = port, bus_port, None
        with Valkey().launch(folder, SystemUser(None)) as launch:
            self._command = [launch.command[0]]
        options = {
            "bind": "127.0.0.1",
            "port": port,
            "dir": folder,
            "logfile": f"{port}.log",
            "dbfilename": f"{port}.rdb",
            "save": "",
            "requirepass": PASSWORD,
            "masterauth": PASSWORD,
            "repl-diskless-sync-delay": 0,
            "cluster-enabled": "yes",
            "cluster-port": bus_port,
            "cluster-config-file": f"{port}.conf",
            "cluster-node-timeout": 3000,
            # The tests choose when a replica takes over, and whose it is.
            "cluster-replica-no-failover": "yes",
            "cluster-allow-replica-migration": "no",
        }
        self._command += [str(word) for name, it in options.items() for word in (f"--{name}", it)]
        self.redis = Redis(
            "127.0.0.1", port, password=PASSWORD, protocol=2, retry=Retry(NoBackoff(), 0)
        )

    def start(self):
        self.process = subprocess.Popen(self._command)
        wait_until(self._responds)
        self.id = self.cluster("MYID").decode()

    def kill(self):
        self.redis.close()
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def cluster(self, *arguments):
        return self.redis.execute_command("CLUSTER", *arguments)

    def subscribers(self, pattern):
        """Returns the number of subscribers of each sharded channel that matches the pattern."""
        channels = self.redis.pubsub_shardchannels(pattern)
        return dict(self.redis.pubsub_shardnumsub(*channels)) if channels else {}

    def _responds(self):
        with suppress(RedisError):
            return self.redis.ping()


class Cluster:
    """Three primaries with slots, and two spare nodes."""

    def __init__(self, folder):
        ports = free_ports(10)
        self.nodes = [Node(folder, *ports[at : at + 2]) for at in range(0, 10, 2)]
        seeds = ",".join(f"127.0.0.1:{node.port}" for node in self.nodes[:3])
        self.url = f"redis+cluster://:{PASSWORD.replace('@', '%40')}@{seeds}"

    def start(self):
        for number, node in enumerate(self.nodes):
            node.start()
            node.cluster("SET-CONFIG-EPOCH", number + 1)
        for third, node in enumerate(self.nodes[:3]):
            start, end = (REDIS_CLUSTER_HASH_SLOTS * part // 3 for part in (third, third + 1))
            node.cluster("ADDSLOTSRANGE", start, end - 1)
        for number, node in enumerate(self.nodes):
            for other in self.nodes[:number]:
                node.cluster("MEET", "127.0.0.1", other.port, other.bus_port)
        wait_until(lambda: all(map(self._knows_all, self.nodes)), 60)

    def close(self):
        for node in self.nodes:
            node.kill()

    @property
    def running(self):
        return [node for node in self.nodes if node.is_running]

    def owner(self, name):
        """Returns the primary that holds the slot of a key or channel."""
        slot = key_slot(name)
        [port] = [
            primary[1]
            for first, last, primary, *_ in self.running[0].cluster("SLOTS")
            if first <= slot <= last
        ]
        return next(node for node in self.nodes if node.port == port)

    def keys(self, pattern):
        return {name for node in self.running for name in node.redis.keys(pattern)}

    def begin_move(self, name, target):
        """Moves the keys in the name's slot to `target`. The owner changes at `finish_move`."""
        slot, source = key_slot(name), self.owner(name)
        target.cluster("SETSLOT", slot, "IMPORTING", source.id)
        source.cluster("SETSLOT", slot, "MIGRATING", target.id)
        while keys := source.cluster("GETKEYSINSLOT", slot, 100):
            source.redis.migrate("127.0.0.1", target.port, keys, 0, 10_000, auth=PASSWORD)

    def finish_move(self, name, target):
        for node in sorted(self.running, key=lambda node: node is not target):
            if node.redis.info("replication")["role"] == "master":
                node.cluster("SETSLOT", key_slot(name), "NODE", target.id)

    def _knows_all(self, node):
        known = node.cluster("NODES")
        return b"cluster_state:ok" in node.cluster("INFO") and all(
            other.id.encode() in known for other in self.nodes
        )
