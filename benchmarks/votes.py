"""Many votes on one comment, beside as many spread over a thread."""

import asyncio

from benchmarks.load import Call, data_of, send_all, wrk
from benchmarks.report import Report
from benchmarks.rig import Rig, Side
from benchmarks.workload import VOTE, request

_COMMENTS = 3_000
_PLANNING_LOAD = 1_000
_LIST = """query($after: String) { thread(key: "huge") {
  comments(sort: OLD, first: 100, after: $after) { nodes { id } pageInfo { endCursor } }
} }"""
_VERSION = "query($id: ID!) { comment(id: $id) { version } }"


async def _comment_ids(side: Side) -> list[str]:
    ids, after = [], None
    while len(ids) < _COMMENTS:
        page = (await data_of(side.port, Call(request(_LIST, after=after))))["thread"]["comments"]
        ids += [comment["id"] for comment in page["nodes"]]
        after = page["pageInfo"]["endCursor"]
    return ids


async def _version(side: Side, id: str) -> int:
    """It rises by one with every write to the comment's row."""
    await asyncio.sleep(2.5)
    return (await data_of(side.port, Call(request(_VERSION, id=id))))["comment"]["version"]


async def hot_and_spread(rig: Rig, report: Report) -> None:
    def ballots(ids: list[str]) -> list[Call]:
        # Each voter changes their mind every time, so that every vote is a write.
        return [
            Call(request(VOTE, id=id, vote=vote), token)
            for vote in ("UP", "DOWN")
            for id, token in zip(ids, rig.tokens, strict=False)
        ]

    async with rig.threadline() as side:
        ids = await _comment_ids(side)
        spread, hot = ballots(ids), ballots([ids[0]] * _COMMENTS)
        # This checks the answers, which wrk does not, and signs the voters in.
        await send_all(side.port, spread + hot)
        seconds = 2 * rig.seconds
        spread_rate = (await wrk(side.port, spread, seconds)).per_second
        before = await _version(side, ids[0])
        hot_rate = (await wrk(side.port, hot, seconds)).per_second
        writes = await _version(side, ids[0]) - before
    report.figure("Votes", f"spread over {_COMMENTS:,} comments", f"{spread_rate:,.0f}/s")
    report.figure(
        "Votes",
        "on one comment",
        f"{hot_rate:,.0f}/s, and {writes} writes to its row in {seconds} s",
    )
    report.ratio("Votes on one comment / spread", hot_rate / spread_rate, "≥", 0.9)
    report.ratio(
        f"Votes on one comment / the planning load of {_PLANNING_LOAD:,}/s",
        hot_rate / _PLANNING_LOAD,
    )
    # There is a flush every second, and one more after the last vote.
    report.ratio("Writes to that comment's row / flushes", writes / (seconds + 1), "≤", 1)
