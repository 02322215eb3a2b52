"""Voting, and how the flush and the recount keep vote counts right."""

import asyncio
import random

from tests.support import reddit
from tests.support.api import eventually, refusal
from tests.support.databases import hold_thread

OF_THREAD = "thread_id = (SELECT id FROM threads WHERE key = $1)"


def counts(comment):
    return comment["upvotes"], comment["downvotes"], comment["score"]


async def counts_become(api, comment, expected):
    async def check():
        assert counts(await api.comment(comment)) == expected

    await eventually(check)


async def test_the_payload_includes_the_vote_before_and_after_the_flush(api, alice, bob, key):
    comment = await alice.post(key)
    for vote, expected in [("UP", (1, 0, 1)), ("DOWN", (0, 1, -1)), ("NONE", (0, 0, 0))]:
        voted = await bob.vote(comment, vote)
        assert (counts(voted), voted["viewerVote"]) == (expected, vote)
        await counts_become(api, comment, expected)
        assert counts(await bob.vote(comment, vote)) == expected, "sent again"


async def test_a_viewer_sees_their_vote_at_once_on_any_process(api, other_api, alice, bob, key):
    comment = await alice.post(key)
    await bob.vote(comment, "DOWN")
    viewers = (bob.through(other_api), alice, api)
    seen = [(await viewer.comment(comment, "viewerVote"))["viewerVote"] for viewer in viewers]
    assert seen == ["DOWN", "NONE", "NONE"]


async def test_votes_that_are_refused(alice, bob, key):
    comment = await alice.post(key)
    assert (await refusal(alice.vote(comment))).code == "FORBIDDEN"
    await alice.delete(comment)
    assert (await refusal(bob.vote(comment))).code == "CONFLICT"


async def test_50_users_at_once_through_two_processes(api, other_api, alice, key):
    comment = await alice.post(key)
    await asyncio.gather(*(server.signed_in().vote(comment) for server in (api, other_api) * 25))
    await counts_become(api, comment, (50, 0, 50))


async def test_racing_voters_end_with_counts_equal_to_the_rows(api, other_api, alice, sql, key):
    def corrections():
        return (api.server.log + other_api.server.log).count("Corrected")

    corrections_before = corrections()
    rng = random.Random(7)
    comments = [await alice.post(key) for _ in range(3)]
    voters = [api.signed_in() for _ in range(6)]
    racer = voters[0]

    async def vote_for_three_flushes(voter):
        until = asyncio.get_running_loop().time() + 3
        while asyncio.get_running_loop().time() < until:
            await voter.vote(rng.choice(comments), rng.choice(["UP", "DOWN", "NONE"]))

    senders = [*voters, *(voter.through(other_api) for voter in voters), racer, racer]
    await asyncio.gather(*map(vote_for_three_flushes, senders))

    rows = await sql.fetch(f"SELECT number, value FROM votes WHERE {OF_THREAD}", key)
    assert len(rows) == len(voters) * len(comments)
    for number, comment in enumerate(comments, start=1):
        values = [row["value"] for row in rows if row["number"] == number]
        await counts_become(api, comment, (values.count(1), values.count(-1), sum(values)))
    assert corrections() == corrections_before, "a recount had to mend the flush's work"


async def test_a_flush_counts_more_votes_than_fit_in_one_batch(api, alice, sql, key):
    comment = await alice.post(key)
    await sql.execute(
        """INSERT INTO votes (thread_id, number, user_id, value, weight)
           SELECT id, 1, -voter, 1, 100 FROM threads, generate_series(1, 12000) voter
           WHERE key = $1""",
        key,
    )
    await counts_become(api, comment, (12000, 0, 12000))


async def test_a_recount_mends_drift_and_keeps_imported_totals(api, bob, sql, run_import, key):
    await run_import(key, [reddit.comment("a", score=40)])
    [comment] = (await api.tree(key))["comments"]
    await sql.execute(f"UPDATE comments SET upvotes = 7, downvotes = 3 WHERE {OF_THREAD}", key)
    await bob.vote(comment)
    await counts_become(api, comment, (41, 0, 41))


async def test_a_locked_thread_holds_up_no_other(api, alice, bob, sql, key):
    held, free = await alice.post(key), await alice.post(f"{key}-other")
    async with sql.transaction():
        await hold_thread(sql, key)
        posts = asyncio.gather(*(alice.post(key) for _ in range(30)))
        await bob.vote(held)
        await bob.vote(free)
        await counts_become(api, free, (1, 0, 1))
        await alice.post(f"{key}-other")
    assert len(await posts) == 30
    await counts_become(api, held, (1, 0, 1))
