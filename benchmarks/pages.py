"""Reading a page that many others read too."""

import asyncio
import json
import random
from contextlib import AsyncExitStack
from functools import partial

from benchmarks import peers
from benchmarks.load import Call, Rate, connect, fetch, in_turn, send_all
from benchmarks.report import Report
from benchmarks.rig import Rig, Side
from benchmarks.workload import PAGE, POST, VOTE, new_text, request

ANONYMOUS = Call(request(PAGE, key="page"))
VIEWERS, VOTES_EACH = 1_000, 10
_STAMPEDE = 500


async def prepare(rig: Rig) -> None:
    """Gives each viewer their own votes on the page, and saves both for the peers."""
    rng = random.Random(1)
    async with rig.threadline() as side:
        ids = readable_ids(await fetch(side.port, ANONYMOUS))
        votes = {
            token: {
                id: rng.choice(["UP", "UP", "UP", "DOWN"]) for id in rng.sample(ids, VOTES_EACH)
            }
            for token in rig.tokens[:VIEWERS]
        }
        await send_all(
            side.port,
            (
                Call(request(VOTE, id=id, vote=vote), token)
                for token, own in votes.items()
                for id, vote in own.items()
            ),
        )
        await asyncio.sleep(2)
        (rig.scratch / "page.json").write_bytes(await fetch(side.port, ANONYMOUS))
        (rig.scratch / "votes.json").write_text(json.dumps(votes))


def comments_of(page: bytes) -> list[dict]:
    return json.loads(page)["data"]["thread"]["tree"]["comments"]


def readable_ids(page: bytes) -> list[str]:
    return [comment["id"] for comment in comments_of(page) if comment["body"]]


async def hot(rig: Rig, report: Report) -> None:
    page_file = rig.scratch / "page.json"
    page = page_file.read_bytes()
    report.figure("The page", "all", f"{len(comments_of(page))} comments, {len(page) // 1000} KB")
    readers = {
        "anonymous": [ANONYMOUS],
        "signed in": [ANONYMOUS._replace(token=token) for token in rig.tokens[:VIEWERS]],
    }
    async with AsyncExitStack() as stack:
        ours = await stack.enter_async_context(rig.threadline())
        bare = await stack.enter_async_context(peers.bare(page_file))
        mercurius = await stack.enter_async_context(
            peers.mercurius(page_file, rig.scratch / "votes.json")
        )
        for call in (ANONYMOUS, readers["signed in"][0]):
            theirs, our_own = [
                json.loads(await fetch(side.port, call)) for side in (mercurius, ours)
            ]
            assert theirs == our_own, "the sides serve different pages"

        isso = await stack.enter_async_context(peers.isso(rig.scratch, comments_of(page), bare))
        runs = {
            ("anonymous", "bare"): partial(bare.wrk, [ANONYMOUS]),
            ("anonymous", "Isso"): partial(isso.wrk, [peers.ISSO_PAGE], connections=4),
        }
        for who, calls in readers.items():
            runs[who, "Mercurius"] = partial(mercurius.wrk, calls)
            runs[who, "Threadline"] = partial(ours.wrk, calls)
            runs[who, "Threadline, busy thread"] = partial(
                _while_busy, rig, ours, calls, readable_ids(page)
            )
        rates = await in_turn(runs, rig.seconds)
    for (who, name), rate in sorted(rates.items()):
        figure = f"{rate.per_second:,.0f}/s, p99 {rate.p99_ms:.1f} ms"
        # Isso's work is done by a child of the process that is watched.
        used = f", {rate.core_used:.0%} of its core" if name != "Isso" else ""
        report.figure(f"Hot page, {who}", name, figure + used)

    def against(who: str, other: tuple[str, str]) -> float:
        return rates[who, "Threadline"].per_second / rates[other].per_second

    report.ratio(
        "Hot page, anonymous / bare", against("anonymous", ("anonymous", "bare")), "≥", 0.6
    )
    report.ratio(
        "Hot page, signed in / bare", against("signed in", ("anonymous", "bare")), "≥", 0.2
    )
    report.ratio(
        "Hot page, signed in / Mercurius", against("signed in", ("signed in", "Mercurius")), "≥", 2
    )
    for who in readers:
        busy, quiet = rates[who, "Threadline, busy thread"], rates[who, "Threadline"]
        report.ratio(
            f"Busy thread / quiet, {who}: rate", busy.per_second / quiet.per_second, "≥", 0.5
        )
        report.ratio(f"Busy thread / quiet, {who}: p99", busy.p99_ms / quiet.p99_ms, "<", 3)


async def _while_busy(
    rig: Rig, side: Side, calls: list[Call], ids: list[str], seconds: int
) -> Rate:
    """The readers themselves post 10 comments and cast 200 votes a second."""
    rng, tokens = random.Random(), rig.tokens[:VIEWERS]
    posts = [
        Call(request(POST, key="page", body=new_text()), rng.choice(tokens))
        for _ in range(10 * seconds)
    ]
    votes = [
        Call(request(VOTE, id=rng.choice(ids), vote=rng.choice(["UP", "DOWN"])), rng.choice(tokens))
        for _ in range(200 * seconds)
    ]
    async with asyncio.timeout(seconds + 1):  # or the writers did not keep their rate
        rate, *_ = await asyncio.gather(
            side.wrk(calls, seconds),
            send_all(side.port, posts, per_second=10),
            send_all(side.port, votes, per_second=200),
        )
    return rate


async def stampede(rig: Rig, report: Report) -> None:
    async with rig.threadline(log_level="debug") as side, AsyncExitStack() as stack:
        await fetch(side.port, ANONYMOUS)
        await fetch(side.port, Call(request(POST, key="page", body="News"), rig.tokens[0]))
        await asyncio.sleep(1)
        clients = [await stack.enter_async_context(connect(side.port)) for _ in range(_STAMPEDE)]
        await asyncio.gather(*(client.send(ANONYMOUS) for client in clients))
        rebuilds = side.log.read_text().count("Built a page") - 1
    report.ratio(f"Rebuilds for {_STAMPEDE} requests at once for an expired page", rebuilds, "=", 1)
