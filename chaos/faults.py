"""What goes wrong, and in which order."""

import asyncio
from typing import NamedTuple

from chaos.cluster import WORKER_ROLE

_DEEDS = ("kill", "freeze", "restart")
KINDS = [
    *((target, deed) for target in ("api", "worker", "redis", "postgres") for deed in _DEEDS),
    ("redis", "wipe"),
]
_OVERLAPPING = 0.4
# The long one outlasts the servers' patience with PostgreSQL, and PostgreSQL's with them.
_SECONDS, _LONG_SECONDS, _LONG_FREEZES = (0.2, 2), 12, 0.08


class Stage(NamedTuple):
    """A flush that has written one table is stopped as it comes to write another."""

    name: str
    written: str
    blocked: str


_STAGES = (
    Stage("votes claimed", "votes", "comments"),
    Stage("votes added", "votes", "events"),
    Stage("events relayed", "outbox", "events"),
    Stage("views claimed", "thread_counts", "thread_counts"),
)
_IS_MID_FLUSH = """
SELECT count(*) > 0 FROM pg_stat_activity JOIN pg_locks USING (pid)
WHERE usename = $1 AND wait_event_type = 'Lock'
    AND relation = $2::text::regclass AND mode = 'RowExclusiveLock'
"""
_TRAP_SECONDS, _TRAPS = 1.3, 40


class Fault(NamedTuple):
    target: str
    deed: str
    seconds: float
    # Picks the server, or the stage of the flush.
    choice: int


def plan(rng, count):
    """Rounds of faults that overlap. Every kind comes once before any comes again."""
    rounds, deck = [], []
    for _ in range(count):
        deck = deck or rng.sample(KINDS, len(KINDS))
        target, deed = deck.pop()
        is_long = deed == "freeze" and rng.random() < _LONG_FREEZES
        seconds = _LONG_SECONDS if is_long else rng.uniform(*_SECONDS)
        fault = Fault(target, deed, seconds, rng.randrange(len(_STAGES)))
        is_free = rounds and all(other.target != target for other in rounds[-1])
        if is_free and rng.random() < _OVERLAPPING:
            rounds[-1].append(fault)
        else:
            rounds.append([fault])
    return rounds


async def inflict(cluster, faults):
    """Returns when all is up again, with whether the worker was caught in mid-flush."""
    is_caught = False
    for fault in faults:
        if fault.target == "worker":
            is_caught = await _freeze_in_mid_flush(cluster, fault.choice)
    async with asyncio.TaskGroup() as group:
        for fault in faults:
            group.create_task(_inflict(cluster, fault))
    return is_caught


async def _inflict(cluster, fault):
    is_api = fault.target == "api"
    node = cluster.servers[fault.choice % 2] if is_api else getattr(cluster, fault.target)
    match fault.deed:
        case "wipe":
            await node.command("FLUSHALL")
            await node.command("SCRIPT", "FLUSH")
        case "freeze":
            node.freeze()
            await asyncio.sleep(fault.seconds)
            node.thaw()
        case "kill" | "restart":
            await (node.kill() if fault.deed == "kill" else node.stop())
            if fault.deed == "restart" and node.process.returncode:
                raise RuntimeError(f"{node.name} stopped with status {node.process.returncode}")
            # Threadline's own start takes long enough.
            await asyncio.sleep(0 if node in cluster.threadlines else fault.seconds / 2)
            await node.start()


async def _freeze_in_mid_flush(cluster, choice):
    """Holds a lock that a flush needs, and stops the worker while it is seen to wait."""
    async with cluster.sql() as trap, cluster.sql() as watch:
        for attempt in range(_TRAPS):
            # A server can win the work, and views stop for a while after Redis has been away.
            stage = _STAGES[(choice + attempt) % len(_STAGES)]
            async with trap.transaction():
                await trap.execute(f"LOCK TABLE {stage.blocked} IN SHARE MODE")
                if await _catch(cluster.worker, watch, stage):
                    return True
            await asyncio.sleep(_TRAP_SECONDS / 4)
    return False


async def _catch(worker, watch, stage):
    loop = asyncio.get_running_loop()
    deadline = loop.time() + _TRAP_SECONDS
    while loop.time() < deadline:
        if await watch.fetchval(_IS_MID_FLUSH, WORKER_ROLE, stage.written):
            worker.freeze()
            if await watch.fetchval(_IS_MID_FLUSH, WORKER_ROLE, stage.written):
                return True
            worker.thaw()
        await asyncio.sleep(0.02)
    return False
