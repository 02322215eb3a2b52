"""Exporting and erasing a user."""

import asyncio

import pytest
from redis.asyncio import Redis

from tests.support import reddit
from tests.support.api import bodies, eventually, refusal, unique
from tests.support.databases import hold_thread, lock_waits
from tests.support.live import Mirror, subscribe
from tests.support.sites import HELD

EXPORT = """query($id: ID, $after: String) {
  account(userId: $id) {
    user { name avatarUrl } erasure
    comments(first: 2, after: $after) {
      pageInfo { hasNextPage endCursor } nodes { body revisions { nodes { body } } }
    }
    personalData {
      subject email
      votes { nodes { vote comment { id } } } reports { nodes { note comment { id } } }
    }
  }
}"""


async def erase(actor, user_id):
    return (await actor.mutate("eraseUser", "finished", userId=user_id))["finished"]


async def traces(sql, stores, mark):
    """Returns the tables and the Redis keys that contain the marker text."""
    found = [
        table
        for (table,) in await sql.fetch(
            "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        )
        if await sql.fetchval(f"SELECT true FROM {table} AS t WHERE t::text ILIKE $1", f"%{mark}%")
    ]
    async with Redis.from_url(stores["redis_url"]) as redis:
        async for name in redis.scan_iter():
            if mark.encode() in name + (await redis.dump(name) or b""):
                found.append(name)
    return found


async def test_a_user_or_an_admin_exports_all_that_is_stored(site, key):
    user = site.user("ann", email="ann@example.com", picture="https://example.com/ann.png")
    other = await site.user().post(key)
    await user.edit(await user.post(key, "first"), "edited")
    await user.post(unique("other"), HELD)
    await site.decide(await user.post(key, "removed"), "REMOVE")
    await user.vote(other, "DOWN")
    await user.report(other, note="a note")

    own = (await user(EXPORT))["account"]
    assert own["user"] == {"name": "ann", "avatarUrl": "https://example.com/ann.png"}
    assert own["personalData"] == {
        "subject": "ann",
        "email": "ann@example.com",
        "votes": {"nodes": [{"vote": "DOWN", "comment": {"id": other["id"]}}]},
        "reports": {"nodes": [{"note": "a note", "comment": {"id": other["id"]}}]},
    }
    assert bodies(own["comments"]["nodes"]) == [None, HELD]
    rest = (await user(EXPORT, after=own["comments"]["pageInfo"]["endCursor"]))["account"][
        "comments"
    ]
    assert rest["nodes"] == [{"body": "edited", "revisions": {"nodes": [{"body": "first"}]}}]
    assert not rest["pageInfo"]["hasNextPage"]

    by_admin = (await site.admin(EXPORT, id=await user.user_id()))["account"]
    assert by_admin["personalData"] == own["personalData"]
    assert bodies(by_admin["comments"]["nodes"]) == ["removed", HELD]


async def test_erasing_leaves_no_name_email_or_text(site, start_server, stores, sql, key):
    mark = unique("mark")[5:]
    await site.set_policy(watchedPhrases=["watched"])
    # Rate limits are on, so that Redis holds something about the user.
    async with start_server(rate_limits="on") as server:
        user = site.on(server).signed_in(
            f"id-{mark}",
            name=f"Name {mark}",
            email=f"{mark}@a.test",
            picture=f"https://a.test/{mark}",
        )
        other, user_id = site.user(), await user.user_id()
        own = await user.post(key, f"watched https://{mark}.test", idempotencyKey=mark)
        await user.edit(own, f"edited {mark}")
        await user.post(key, f"{mark} {HELD}")
        reply = await other.post(key, "a reply", own)
        await user.vote(reply)
        await user.report(reply, note=f"note {mark}")
        await other.report(own, note=f"they said {mark}")
        await site.decide(await user.post(key, f"removed {mark}"), "REMOVE", reason=f"said {mark}")
        await site.ban(user, "SHADOW", reason=f"Name {mark} again")
        await user.edit(own, f"in shadow {mark}")
        await user.post(key, f"shadowed {mark}")
        await site.settled()
        page = await other.thread(
            key, "title url commentCount eventCursor tree { comments { ...Public } }"
        )
        assert len(await traces(sql, stores, mark)) >= 6

        await erase(user, user_id)
        await eventually(lambda: is_erased(site, user_id))
        await user.thread(key)  # A tab that was left open.
    assert await traces(sql, stores, mark) == []

    await site.settled()
    fresh = await site.reader.whole_tree(key)
    assert [(c["body"], c["author"] is None, c["score"]) for c in fresh] == [
        (None, True, 0),
        ("a reply", False, 0),
    ]
    mirror = Mirror(page, page["tree"]["comments"])
    async with subscribe(site.reader, key, page["eventCursor"]) as reader:
        for event in await reader.until(await other.cursor(key)):
            mirror.apply(event)
    assert (list(mirror.listed.values()), mirror.thread["commentCount"]) == (fresh, 1)


async def is_erased(site, user_id):
    assert (await site.admin(EXPORT, id=user_id))["account"]["erasure"] == "DONE"


async def test_an_erased_user_can_begin_again_but_keeps_a_ban(site, key):
    user, banned = site.user("ann"), site.user()
    await user.post(key, "before")
    await site.ban(banned)
    for each in (user, banned):
        await erase(each, id := await each.user_id())
        await eventually(lambda id=id: is_erased(site, id))
    assert (await user.post(key, "after"))["author"]["name"] == "ann"
    assert bodies(await site.reader.whole_tree(key)) == ["after"]
    assert (await refusal(banned.post(key))).code == "FORBIDDEN"
    assert (
        await refusal(erase(site.moderator, await site.moderator.user_id()))
    ).code == "FORBIDDEN"


@pytest.mark.slow
async def test_erasing_4000_comments_survives_a_kill(site, start_server, run_import, stores, sql):
    mark, keys = unique("mark")[5:], [unique("large"), unique("large")]
    comments = [reddit.comment(f"c{n}", author=mark, body=f"{mark} {n}") for n in range(2000)]
    comments += [reddit.comment(f"r{n}", f"c{n}") for n in range(0, 2000, 10)]
    await asyncio.gather(*(run_import(key, comments, "--site", site.slug) for key in keys))
    user_id = (await site.reader.tree(keys[0], first=1))["comments"][0]["author"]["id"]
    cursor = await site.reader.cursor(keys[1])
    left = "SELECT count(*) FROM comments WHERE body LIKE $1 || '%'"

    # With one thread locked, the erasure stops part of the way, and is killed there.
    async with start_server() as doomed, sql.transaction():
        await hold_thread(sql, *keys)
        request = asyncio.create_task(erase(site.admin.through(site.on(doomed)), user_id))

        async def is_stuck():
            await sql.execute("SELECT pg_stat_clear_snapshot()")
            assert await lock_waits(sql)

        await eventually(is_stuck)
        doomed.server.process.kill()
        await asyncio.gather(request, return_exceptions=True)
        assert await sql.fetchval(left, mark) >= 2000

    await eventually(lambda: is_erased(site, user_id), seconds=60)
    await run_import(keys[0], [*comments, reddit.comment("new", author=mark)], "--site", site.slug)
    assert await traces(sql, stores, mark) == []
    for key in keys:
        tree = await site.reader.whole_tree(key, first=250, limit=500)
        assert (len(tree), sum(comment["body"] is None for comment in tree)) == (400, 200)
        assert (await site.reader.thread(key))["commentCount"] == 200
    async with subscribe(site.reader, keys[1], cursor) as reader:
        assert (await reader.next())["type"] == "Resync"
