"""redis-py's cluster client, made to wait for a connection and fail fast like the plain one."""

import asyncio
import logging
from typing import Any

from redis.asyncio import Connection
from redis.asyncio.cluster import ClusterNode, ClusterPipeline, RedisCluster
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ClusterError

# redis-py logs every attempt to reach a cluster that is down. Threadline logs only the first.
logging.getLogger("redis.asyncio.cluster").setLevel(logging.CRITICAL)

# These connections are left free for refreshing the slot map.
_SPARE_CONNECTIONS = 5


class Cluster(RedisCluster):
    """Connects at its first use. The seeds are ordinary URLs that differ only in their address."""

    def __init__(self, seeds: list[str], connections: int, seconds: float) -> None:
        options: dict[str, Any] = {
            "max_connections": connections + _SPARE_CONNECTIONS,
            "socket_timeout": seconds,
            "socket_connect_timeout": seconds,
            **parse_url(seeds[0]),
            # Redirections are still followed. A command that may have run is not sent again.
            "retry": Retry(NoBackoff(), 0),
            # A seed's name may lead to the cluster when every known address has changed.
            "dynamic_startup_nodes": False,
            "protocol": 2,
        }
        options["ssl"] = options.pop("connection_class", None) is not None
        nodes = [ClusterNode(url["host"], url.get("port", 6379)) for url in map(parse_url, seeds)]
        options |= {"host": None, "startup_nodes": nodes}
        super().__init__(**options)
        # A node's pool raises when it runs out. A pipeline follows a redirection by a single
        # command, so commands and pipelines cannot share one semaphore.
        self._command_slots = asyncio.Semaphore(connections // 2)
        self.pipeline_slots = asyncio.Semaphore(connections // 2)
        # Covers the wait for a connection and for the response, however many nodes are tried.
        self.total_timeout = 2 * seconds

    async def execute_command(self, *args: Any, **kwargs: Any) -> Any:
        async with asyncio.timeout(self.total_timeout), self._command_slots:
            return await super().execute_command(*args, **kwargs)

    def pipeline(self, transaction: Any = None, shard_hint: Any = None) -> ClusterPipeline:
        return _Pipeline(self, transaction)  # type: ignore[abstract]

    def get_node(
        self, host: str | None = None, port: int | None = None, node_name: str | None = None
    ) -> ClusterNode:
        """A new node is unknown until its first slot has arrived, and redis-py would use None."""
        if node := super().get_node(host, port, node_name):
            return node
        raise ClusterError("redirected to a node that has no slots yet")

    async def find_slots(self) -> None:
        await (self.nodes_manager.initialize() if self.get_primaries() else self.initialize())

    def owner_of(self, slot: int) -> ClusterNode:
        return self.nodes_manager.get_node_from_slot(slot)

    def connection_to(self, node: ClusterNode) -> Connection:
        """A connection outside the pools, which the caller connects and closes."""
        return node.connection_class(**node.connection_kwargs)


class _Pipeline(ClusterPipeline):
    cluster_client: Cluster

    async def initialize(self) -> ClusterPipeline:
        # `execute` connects too, and has a time limit.
        return self

    async def execute(
        self, raise_on_error: bool = True, allow_redirections: bool = True
    ) -> list[Any]:
        cluster = self.cluster_client
        async with asyncio.timeout(cluster.total_timeout), cluster.pipeline_slots:
            return await super().execute(raise_on_error, allow_redirections)
