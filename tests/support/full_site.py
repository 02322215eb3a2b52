"""Fills a site with every kind of content that an archive holds."""

from tests.support import reddit
from tests.support.api import eventually
from tests.support.sites import HELD, QUEUED

KEYS = ("https://example.com/a", "old key", "new key", "merged away", "imported", "empty")
SCORER_TOKEN = "the-scorer-token"


async def fill(site, sql, run_import):
    await site.set_policy(brigadeVotes=3, allowsGuests=True, watchedPhrases=["zebra"])
    await _converse(site)
    await _moderate(site)
    await _merge(site)
    await _void_a_brigade(site)
    comments = [
        reddit.deleted("gone"),
        reddit.comment("kept", "gone", author="old-timer", score=-4),
    ]
    assert (await run_import("imported", comments, "--site", site.slug)).returncode == 0
    await site.moderator.update_thread("empty", title="Nothing yet", locked=True)
    await site.set_policy(scorerToken=SCORER_TOKEN)
    await _add_by_sql(site, sql)
    await site.settled()


async def _converse(site):
    key, bob = KEYS[0], site.user("bob")
    alice = site.user("alice", email="alice@example.com", picture="https://example.com/a.png")
    first = await alice.post(key, 'A **first**\r\n"line"\u2028\\ 😀', idempotencyKey="once")
    await alice.edit(first, "An *edit*\u2028😀")
    await alice.edit(reply := await alice.post(key, "doomed", first), "still doomed")
    await bob.post(key, "below a placeholder", reply)
    await alice.delete(reply)
    await bob.delete(await bob.post(key, "pruned", first))
    await bob.vote(first)
    await (await site.established_user()).vote(first, "DOWN")
    await (fickle := site.user("fickle")).vote(first)
    await fickle.vote(first, "NONE")
    await bob.report(first, "OTHER", note="A note")
    guest = await site.reader.mutate("signInAsGuest", "token", name="Guest")
    await site.reader.with_token(guest["token"]).post(key, "from a guest")
    await site.moderator.mutate("pinComment", "comment { id }", commentId=first["id"])
    await site.moderator.mutate("lockBranch", "comment { id }", commentId=first["id"])


async def _moderate(site):
    key, troll, shady, leaver = KEYS[0], *map(site.user, ("troll", "shady", "leaver"))
    await troll.post(key, HELD)
    await site.decide(await troll.post(key, "rude"), "REMOVE", reason="Rude")
    approved = await site.decide(await troll.post(key, QUEUED), "APPROVE")
    await site.ban(troll, reason="Enough", until="2099-01-01T00:00:00Z")
    older = await shady.post(key, "before the shadow")
    await site.ban(shady, "SHADOW")
    await shady.edit(older, "edited in the *shadow*")
    await shady.post(key, "shadowed")
    await shady.vote(approved)
    await leaver.post(key, "to be erased")
    await site.ban(leaver)
    await site.admin.mutate("eraseUser", "__typename", userId=await leaver.user_id())


async def _merge(site):
    bob, moderator = site.user("bob"), site.moderator
    await bob.post("old key", "in the target")
    await bob.post("merged away", "a moved reply", moved := await bob.post("merged away", "zebra"))
    await site.decide(moved, "APPROVE")
    await site.user("fickle").vote(moved)
    await moderator.mutate("changeThreadKey", "__typename", key="old key", newKey="new key")
    await moderator.mutate("mergeThreads", "__typename", key="merged away", intoKey="new key")
    await moderator.update_thread("new key", url="https://example.com/b", slowModeSeconds=5)


async def _void_a_brigade(site):
    target = await site.user("bob").post(KEYS[0], "brigaded")
    for _ in range(3):
        await site.user().vote(target, "DOWN")

    async def void():
        found = (await site.moderator("{ brigades { nodes { id } } }"))["brigades"]["nodes"]
        assert found
        await site.moderator.mutate(
            "decideBrigade", "__typename", brigadeId=found[0]["id"], decision="VOID"
        )

    await eventually(void)


async def _add_by_sql(site, sql):
    """What would take a mail server or the model."""
    await sql.execute(
        """WITH site AS (SELECT id FROM sites WHERE slug = $1),
        alice AS (SELECT users.id FROM users, site WHERE site_id = site.id AND subject = 'alice'),
        linked AS (
            UPDATE users SET linked_to = alice.id FROM site, alice
            WHERE site_id = site.id AND subject = 'old-timer'
        ), unsubscribed AS (INSERT INTO mail_settings SELECT id, false FROM alice)
        INSERT INTO classifier_heads SELECT id, 'spam', '{"format":1}' FROM site""",
        site.slug,
    )
