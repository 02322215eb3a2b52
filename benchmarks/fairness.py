"""How long other people's posts take beside one greedy client that stays within the limits."""

import asyncio
import itertools
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial

from graphql import get_introspection_query
from websockets.asyncio.client import connect as connect_socket
from websockets.typing import Subprotocol

from app.tasks import in_background
from benchmarks.load import HOST, Call, Client, Refused
from benchmarks.open_loop import Latencies, run_open_loop
from benchmarks.report import Report
from benchmarks.rig import Rig, Server, Version
from benchmarks.workload import COMMENT, PAGE, request
from tests.support.api import token, unique

# The others come from HOST, so that the server can tell the two apart.
_GREEDY_ADDRESS = "127.0.0.2"
_POSTS_PER_SECOND = 4
_HEAD_START_SECONDS = 2
_THREAD = "fair"
_LARGE = f'thread(key: "page") {{ tree(limit: 500, first: 500) {{ comments {{ {COMMENT} }} }} }}'
_WITH_A_BAD_ID = (
    f'{{ {" ".join(f"t{n}: {_LARGE}" for n in range(8))} comment(id: "bad") {{ id }} }}'
)

Greedy = Callable[[Version, Server], Awaitable[None]]


async def _repeat(
    make_calls: Callable[[], Iterator[Call]], connections: int, version: Version, server: Server
) -> None:
    """Sends the calls as fast as they are answered, and takes no notice of a refusal."""
    calls = make_calls()

    async def work() -> None:
        client = await Client.open(server.port, _GREEDY_ADDRESS)
        try:
            for call in calls:
                with suppress(Refused):
                    await client.send(call)
        finally:
            client.close()

    await asyncio.gather(*(work() for _ in range(connections)))


def _same(query: str) -> Iterator[Call]:
    return itertools.repeat(Call(request(query)))


def _new_variables() -> Iterator[Call]:
    return (Call(request(PAGE, key="page", limit=200 + n % 300, n=n)) for n in itertools.count())


def _new_documents() -> Iterator[Call]:
    documents = (PAGE.replace("commentCount", f"n{n}: commentCount") for n in itertools.count())
    return (Call(request(document, key="page")) for document in documents)


async def _subscribe_with_aliases(sockets: int, version: Version, server: Server) -> None:
    async def hold(number: int) -> None:
        async with connect_socket(
            f"ws://{HOST}:{server.port}/graphql",
            subprotocols=[Subprotocol("graphql-transport-ws")],
            local_addr=(_GREEDY_ADDRESS, 0),
            proxy=None,
        ) as socket:
            await socket.send('{"type":"connection_init"}')
            await socket.recv()
            for id in range(100):
                query = version.widget.events.replace("cursor", f"c{number}_{id}:cursor", 1)
                payload = {"query": query, "variables": {"key": _THREAD}}
                await socket.send(
                    json.dumps({"type": "subscribe", "id": str(id), "payload": payload})
                )
            async for _ in socket:
                pass

    await asyncio.gather(*map(hold, range(sockets)))


async def _post_slow_markdown(version: Version, server: Server) -> None:
    author = token(unique("greedy"))
    calls = (version.widget.write("greedy", author, "![" * 4_990 + str(n)) for n in range(15))
    await _repeat(lambda: calls, 15, version, server)


_GREEDY: dict[str, Greedy] = {
    "introspection": partial(_repeat, partial(_same, get_introspection_query()), 1),
    "a large query with a bad id": partial(_repeat, partial(_same, _WITH_A_BAD_ID), 1),
    "new variables on 16 connections": partial(_repeat, _new_variables, 16),
    "new documents on 16 connections": partial(_repeat, _new_documents, 16),
    "new documents on 200 connections": partial(_repeat, _new_documents, 200),
    "100 subscriptions that differ": partial(_subscribe_with_aliases, 1),
    "1,000 subscriptions that differ": partial(_subscribe_with_aliases, 10),
    "15 posts of slow Markdown": _post_slow_markdown,
}


async def _others_post(rig: Rig, version: Version, server: Server) -> Latencies:
    schedule = [
        (n / _POSTS_PER_SECOND, version.widget.write(_THREAD, token(unique("other"))))
        for n in range(_POSTS_PER_SECOND * rig.seconds)
    ]
    return await run_open_loop(server.port, schedule)


async def _beside(rig: Rig, version: Version, greedy: Greedy) -> tuple[Latencies, Latencies]:
    """Others' posts alone, and then beside the client. Each client gets a new process."""

    async def run_greedy() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(greedy(version, server), _HEAD_START_SECONDS + 3 * rig.seconds)

    async with rig.threadline(version, rate_limits="on", classifier="off") as server:
        usual = await _others_post(rig, version, server)
        async with in_background(run_greedy()):
            await asyncio.sleep(0 if greedy is _post_slow_markdown else _HEAD_START_SECONDS)
            return usual, await _others_post(rig, version, server)


async def beside_a_greedy_client(rig: Rig, report: Report) -> None:
    for (name, greedy), version in itertools.product(_GREEDY.items(), rig.versions):
        usual, beside = await _beside(rig, version, greedy)
        figure = f"{beside.percentile(50):,.0f} ms against {usual.percentile(50):.0f} ms alone"
        report.figure(f"A post beside {name}", version.name, f"{figure}, {beside.refused} refused")
        if version is not rig.baseline:
            ratio = beside.percentile(50) / usual.percentile(50)
            report.ratio(f"A post beside {name} / alone", ratio, "≤", 3)
            report.ratio(f"Posts refused beside {name}", beside.refused, "=", 0)
