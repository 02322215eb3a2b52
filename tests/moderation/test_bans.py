"""Bans, timed bans and shadow bans."""

import asyncio
from datetime import UTC, datetime, timedelta

from tests.support.api import bodies, eventually, refusal
from tests.support.live import subscribe

WHOLE = "commentCount eventCursor comments { totalCount } tree { comments { ...Public } }"


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


async def test_a_ban_stops_every_write_but_deleting_on_every_process(site, other_api, key):
    user = site.user()
    elsewhere = user.through(site.on(other_api))
    own, others = await elsewhere.post(key), await site.user().post(key)
    await site.ban(user, reason="Be civil.")
    for attempt in (
        elsewhere.post(key),
        elsewhere.edit(own, "new"),
        elsewhere.vote(others),
        elsewhere.report(others),
    ):
        assert (await refusal(attempt)).code == "FORBIDDEN"

    async def sees_the_ban():
        can = "viewerCanComment tree { comments { viewerCanVote viewerCanEdit viewerCanReply } }"
        assert "True" not in str(await elsewhere.thread(key, can))
        ban = (await elsewhere("{ viewer { ban { kind until reason } } }"))["viewer"]["ban"]
        assert ban == {"kind": "BAN", "until": None, "reason": "Be civil."}
        assert "True" in str(await site.on(other_api).signed_in().thread(key, can))

    await eventually(sees_the_ban)
    assert (await user.delete(own))["state"] == "DELETED"
    await site.ban(user, "NONE")
    assert (await elsewhere.post(key))["state"] == "PUBLISHED"
    assert await site.audit() == [{"action": "BAN"}, {"action": "UNBAN"}]


async def test_a_timed_ban_ends_by_itself(site, key):
    user, listed = site.user(), "{ bannedAccounts { nodes { user { id } ban { kind } } } }"
    await site.ban(user, until=in_seconds(3600))
    assert (await refusal(user.post(key))).extensions["bannedUntil"]
    [account] = (await site.moderator(listed))["bannedAccounts"]["nodes"]
    assert account == {"user": {"id": await user.user_id()}, "ban": {"kind": "BAN"}}

    await site.ban(user, until=in_seconds(2))
    await eventually(lambda: user.post(key))
    assert (await user.thread(key, "viewerCanComment"))["viewerCanComment"]
    assert (await site.moderator(listed))["bannedAccounts"]["nodes"] == []
    for until in (in_seconds(-1), "9999-12-31T23:59:59-12:00"):
        assert (await refusal(site.ban(user, until=until))).field == "until"


async def test_a_shadow_ban_looks_normal_to_its_user_and_shows_others_nothing(site, other_api, key):
    troll, other = site.user(), site.user()
    old, liked, disliked = (
        await troll.post(key, "old"),
        await other.post(key),
        await other.post(key),
    )
    await troll.vote(disliked, "UP")
    await site.settled()
    await site.ban(troll, "SHADOW", reason="private")
    before = await other.thread(key, WHOLE)

    top = await troll.post(key, "top")
    reply = await troll.post(key, "reply", liked)
    await troll.post(key, "below", await troll.edit(top, "top, edited"))
    await troll.delete(await troll.post(key, "gone"))
    assert (await troll.edit(old, "old, edited"))["body"] == "old, edited"
    assert (reply["state"], reply["listed"]) == ("PUBLISHED", True)
    assert (await troll.vote(liked, "UP"))["score"] == 1
    assert (await troll.vote(disliked, "DOWN"))["score"] == -1
    await troll.report(liked)
    await site.settled()

    fields = (
        "commentCount tree(sort: OLD) { comments { body score replyCount viewerVote shadowed } }"
    )
    for own_view in (troll, troll.through(site.on(other_api))):
        seen = await own_view.thread(key, fields)
        assert seen["commentCount"] == 6
        assert [tuple(comment.values()) for comment in seen["tree"]["comments"]] == [
            ("old, edited", 0, 0, "NONE", None),
            ("text", 1, 1, "UP", None),
            ("reply", 0, 0, "NONE", None),
            ("text", -1, 0, "DOWN", None),
            ("top, edited", 0, 1, "NONE", None),
            ("below", 0, 0, "NONE", None),
        ]
    own_bans = await troll("{ viewer { ban { kind } } account { ban { kind } } }")
    assert own_bans == {"viewer": {"ban": None}, "account": {"ban": None}}
    assert await other.thread(key, WHOLE) == await site.reader.thread(key, WHOLE) == before
    assert await other.comment(reply) is None
    assert await site.queue() == []
    assert await site.moderator.comment(reply, "body shadowed") == {
        "body": "reply",
        "shadowed": True,
    }


async def test_events_show_a_shadow_banned_reader_their_own_counts(site, key):
    troll, other = site.user(), site.user()
    comment = await other.post(key)
    await site.ban(troll, "SHADOW")
    await asyncio.gather(troll.post(key, parent=comment), troll.vote(comment))
    cursor = await troll.cursor(key)
    async with subscribe(troll, key, cursor) as own, subscribe(other, key, cursor) as public:
        await other.edit(comment, "edited")
        events = [await own.next(), await public.next()]
    assert [
        (event["thread"]["commentCount"], event["comment"]["replyCount"], event["comment"]["score"])
        for event in events
    ] == [(2, 1, 1), (1, 0, 0)]


async def test_a_shadow_edit_can_be_taken_back_after_the_ban(site, key):
    comment = await (troll := site.user()).post(key, "original")
    await site.ban(troll, "SHADOW")
    assert (await troll.edit(comment, "in shadow"))["revision"] == 2
    await site.ban(troll, "NONE")
    assert await troll.edit(comment, "original") == comment


async def test_lifting_a_shadow_ban_publishes_nothing_but_approving_does(site, key):
    troll = site.user()
    target = await site.user().post(key, "target")
    await site.ban(troll, "SHADOW")
    hidden = await troll.post(key, "hidden")
    await troll.vote(target, "DOWN")
    await site.ban(troll, "NONE")
    await troll.post(key, "open")
    reply = await troll.post(key, "under the hidden one", hidden)
    assert (await troll.vote(target, "UP"))["score"] == 1
    await site.settled()
    assert (await troll.comment(target))["score"] == 1
    assert bodies(await site.reader.whole_tree(key, sort="OLD")) == ["target", "open"]

    await site.decide(reply, "APPROVE")
    states = [(c["state"], c["body"]) for c in await site.reader.whole_tree(key, sort="OLD")]
    assert states[1:3] == [("REMOVED", None), ("PUBLISHED", "under the hidden one")]
