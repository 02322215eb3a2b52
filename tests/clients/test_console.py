"""The moderator's console, in Chromium."""

import asyncio
import json
import re
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from tests.support.api import eventually, token
from tests.support.browser import serious_findings
from tests.support.sites import HELD, QUEUED

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
TOKEN_EXPIRED = 4403
POLICY_INPUT = '{ __type(name: "UpdatePolicyInput") { inputFields { name } } }'


@pytest.fixture
def address(api):
    return api.url.replace("/graphql", "/admin")


@pytest.fixture
def link(address, site):
    return lambda bearer: f"{address}#{urlencode({'site': site.slug, 'token': bearer})}"


@pytest.fixture
def open_console(new_page, link, site):
    async def open(user=site.moderator, page=None, **options):
        page = page or await new_page(**options)
        await page.goto(link(user.bearer))
        await expect(page.locator(".connection")).to_have_text("Live")
        await expect(heading(page, "Queue")).to_be_visible()
        return page

    return open


def heading(page, name):
    return page.get_by_role("heading", name=name, level=1)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def card(page, text):
    return page.locator("article", has_text=text)


def current(page):
    return page.locator("article[aria-current]")


async def go(page, name):
    await page.get_by_role("navigation").get_by_role("link", name=name).click()


async def held(site, key, *words):
    return [await site.user().post(key, f"{word} {HELD}") for word in words]


async def states(site, comments):
    return [(await site.moderator.comment(comment))["state"] for comment in comments]


async def raise_brigade(site, comment):
    await site.set_policy(brigadeVotes=3)
    await asyncio.gather(*(site.user().vote(comment, "DOWN") for _ in range(3)))


@pytest.mark.slow
async def test_signing_in_and_out(new_page, address, link, site):
    page = await new_page(address)
    await expect(heading(page, "Sign in to moderate")).to_be_visible()
    assert await serious_findings(page) == []
    await page.goto(link(token("late", role="admin", exp=1)))
    await expect(heading(page, "This link no longer works")).to_be_visible()
    await page.goto(link(site.user().bearer))
    await expect(heading(page, "This account cannot moderate")).to_be_visible()
    await page.goto(f"{address}#site=nowhere&token={site.admin.bearer}")
    await expect(heading(page, "There is no such site")).to_be_visible()

    await page.goto(link(site.moderator.bearer))
    await expect(heading(page, "Queue")).to_be_visible()
    assert page.url == address
    await page.reload()
    await expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    await expect(page.get_by_role("link", name="Policy")).to_have_count(0)
    await page.goto(f"{address}#/policy")
    await expect(page.get_by_text("For admins only")).to_be_visible()
    await button(page, "Sign out").click()
    await expect(heading(page, "You are signed out")).to_be_visible()
    assert await page.evaluate("sessionStorage.length + localStorage.length") == 0


async def test_the_queue_shows_context_and_reasons(open_console, site, key):
    await site.set_policy(watchedPhrases=["miracle"])
    await site.moderator.update_thread(key, title="On bread", url="https://example.com/bread")
    author, parent = site.user(), await site.user().post(key, "The question")
    comment = await author.post(key, "The first text", parent)
    await author.edit(comment, "A [miracle](https://shop.example/x)")
    await site.user().report(comment, "OFF_TOPIC", note="An advert")
    page = await open_console()
    for text in ("The question", "Has a watched phrase", "0.50", "An advert", "shop.example"):
        await expect(current(page)).to_contain_text(text)
    thread = page.get_by_role("link", name="On bread")
    await expect(thread).to_have_attribute("href", "https://example.com/bread")
    await page.get_by_text("Edited 1 time").click()
    await expect(current(page)).to_contain_text("The first text")


async def test_a_question_is_labelled_as_a_question(open_console, site):
    question = await site.user(name="Ann").ask("Is <b> held?", body=HELD)
    page = await open_console()
    await expect(current(page).locator(".tag")).to_have_text(["Question", "Held"])
    await expect(current(page).get_by_role("heading", name="Is <b> held?")).to_be_visible()
    await page.keyboard.press("a")
    await expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    await site.moderator.curate("closeQuestion", question)
    await go(page, "Audit log")
    await expect(page.locator(".audit-entry").first).to_contain_text("closed a question by Ann")


async def test_deciding_with_keys(open_console, site, key):
    comments = [*await held(site, key, "one", "two"), await site.user().post(key, f"last {QUEUED}")]
    page = await open_console()
    await page.keyboard.press("?")
    await expect(page.get_by_role("dialog")).to_contain_text("Next comment")
    await page.keyboard.press("r")
    await page.keyboard.press("Escape")
    await page.keyboard.type("jjk")
    await expect(current(page)).to_contain_text("two")
    await page.keyboard.press("u")
    await expect(page.locator(".profile")).to_be_visible()
    await page.go_back()
    await expect(current(page)).to_contain_text("two")
    await page.keyboard.type("nark jar?\nr")
    await expect(current(page)).to_contain_text("last")
    await expect(button(page, "Approve instead")).to_be_visible()
    await page.keyboard.press("r")
    await expect(button(page, "Undo")).to_be_visible()
    await page.keyboard.press("z")
    await expect(page.locator(".notice")).to_contain_text("Approved 1 comment")
    assert await states(site, comments) == ["PENDING", "REMOVED", "PUBLISHED"]
    assert [entry["reason"] for entry in await site.audit("reason")][2:] == ["ark jar?", None, None]

    await page.keyboard.press("a")
    await expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    await go(page, "Removed")
    await button(card(page, "two"), "Restore").click()
    await expect(page.get_by_text("Nothing has been removed")).to_be_visible()
    await go(page, "Approved")
    await expect(page.locator("article")).to_have_count(3)


@pytest.mark.slow
async def test_what_others_do_leaves_the_current_comment_in_place(open_console, site, key):
    first = await site.user().post(key, f"one {QUEUED}")
    second, _ = await held(site, key, "two", "three")
    page = await open_console()
    await page.keyboard.press("j")
    before = await current(page).bounding_box()
    await site.user().report(first, note="It makes the card above taller")
    await site.decide(first, "REMOVE")
    await site.decide(second, "REMOVE")
    await held(site, key, "four")
    await expect(card(page, "four")).to_be_visible()
    await expect(card(page, "one")).to_contain_text("taller")
    await expect(page.get_by_role("link", name="Queue")).to_have_text("Queue 2")
    await expect(current(page)).to_contain_text("two")
    assert (await current(page).bounding_box())["y"] == pytest.approx(before["y"], abs=2)
    await page.keyboard.press("a")
    await expect(page.locator(".notice")).to_contain_text("settled elsewhere")
    assert await states(site, [second]) == ["REMOVED"]


@pytest.mark.slow
async def test_an_edit_is_never_approved_unseen(open_console, site, key):
    author = site.user()
    comment = await author.post(key, f"harmless {HELD}")
    page = await open_console()
    await author.edit(comment, "swapped")
    await expect(button(page, "Show the new text")).to_be_visible()
    await page.keyboard.press("a")
    await expect(current(page)).to_contain_text("This is the new text")
    await expect(current(page)).to_contain_text("swapped")
    assert await states(site, [comment]) == ["PENDING"]
    await page.keyboard.press("a")
    await expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert await states(site, [comment]) == ["PUBLISHED"]


@pytest.mark.slow
async def test_bulk_decisions_fail_one_by_one_and_pages_follow(open_console, site, key):
    author = site.user()
    edited = await author.post(key, f"harmless {HELD}")
    others = await held(site, key, *range(26))
    page = await open_console()
    await expect(page.locator("article")).to_have_count(25)
    await button(page, "Show more").click()
    await expect(page.locator("article")).to_have_count(27)
    await page.get_by_label("Select all").check()
    await page.keyboard.type("jx")
    await expect(page.get_by_text("26 selected")).to_be_visible()
    await author.edit(edited, "swapped")
    await page.keyboard.press("Shift+A")
    await expect(page.locator(".notice")).to_contain_text("Approved 25 comments. 1 failed.")
    await expect(card(page, "swapped")).to_contain_text("This is the new text")
    await expect(card(page, "swapped").get_by_role("checkbox")).not_to_be_checked()
    assert [review["comment"]["id"] for review in await site.queue()] == [
        edited["id"],
        others[0]["id"],
    ]

    await go(page, "Audit log")
    await expect(page.locator(".audit-entry")).to_have_count(25)
    await button(page, "Show more").click()
    await expect(page.locator(".audit-entry")).to_have_count(50)


@pytest.mark.slow
async def test_the_queue_follows_a_drop_a_resync_and_an_expiry(open_console, new_page, site, key):
    page, sockets, cursors, drops_events = await new_page(), [], [], False

    def relay(socket):
        server = socket.connect_to_server()
        sockets.append(socket)

        def forward(message):
            cursors.extend(re.findall(r'"cursor": ?"(.*?)"', message))
            if not drops_events or "cursor" not in message:
                socket.send(message)

        server.on_message(forward)

    await page.route_web_socket(re.compile("graphql"), relay)
    await open_console(page=page)
    [first] = await held(site, key, "one")
    await expect(card(page, "one")).to_be_visible()
    await sockets[0].close()
    await held(site, key, "two")
    await expect(card(page, "two")).to_be_visible()

    drops_events = True
    await site.decide(first, "REMOVE")
    await held(site, key, "three")
    resync = {"data": {"moderationEvents": {"cursor": cursors[-1]}}}
    sockets[-1].send(json.dumps({"type": "next", "id": "1", "payload": resync}))
    await expect(card(page, "three")).to_be_visible()
    await expect(card(page, "one").locator(".tag")).to_have_text("Removed")

    await sockets[-1].close(code=TOKEN_EXPIRED)
    await expect(heading(page, "This link no longer works")).to_be_visible()


@pytest.mark.slow
async def test_a_users_history_and_bans(open_console, site, key):
    author = site.user(name="Troublemaker")
    comment = await author.post(key, HELD)
    page = await open_console()
    await page.keyboard.press("u")
    await expect(heading(page, "Troublemaker")).to_be_visible()
    await expect(button(page, "Export")).to_have_count(0)
    await button(page, "Remove").click()
    await expect(page.locator(".audit-entry").first).to_contain_text(
        "removed a comment by Troublemaker"
    )
    assert await states(site, [comment]) == ["REMOVED"]

    await button(page, "Ban…").click()
    await page.get_by_label("Length").select_option("1 day")
    await page.get_by_label("Reason (optional)").fill("Cool off")
    await button(page, "Ban").click()
    await expect(page.locator(".profile")).to_contain_text("Banned until")
    assert (await author("{ viewer { ban { reason } } }"))["viewer"]["ban"]["reason"] == "Cool off"
    await button(page, "Change the ban…").click()
    await page.get_by_label("Kind").select_option("Shadow ban")
    await button(page, "Ban").click()
    await expect(page.locator(".profile")).to_contain_text("Shadow-banned until")
    await go(page, "Bans")
    await expect(page.locator(".banned")).to_contain_text("Troublemaker")
    await button(page, "Lift the ban").click()
    await expect(page.get_by_text("No longer banned")).to_be_visible()
    assert (await site.audit())[-1]["action"] == "UNBAN"


@pytest.mark.slow
async def test_an_admin_exports_and_erases(open_console, site, key):
    author = site.user(email="writer@example.com")
    comment = await author.post(key, HELD)
    for number in range(11):
        await author.edit(comment, f"edit {number}")
    await asyncio.gather(*(author.post(key, f"note {number}") for number in range(51)))
    await author.vote(await site.user().post(key))
    other = site.user(name="Other")
    question = await other.ask()
    for id in (await site.topic("rye"), question["id"], await other.user_id()):
        await author.follow(id)
    for requester, asked in ((author, other), (other, author)):
        await requester.mutate(
            "requestAnswer", "__typename", questionId=question["id"], userId=await asked.user_id()
        )
    page = await open_console(site.admin)
    await page.keyboard.press("u")
    async with page.expect_download() as download:
        await button(page, "Export").click()
    export = json.loads((await (await download.value).path()).read_text("utf-8"))
    assert (len(export["comments"]), len(export["comments"][-1]["revisions"])) == (52, 11)
    assert (export["email"], len(export["votes"])) == ("writer@example.com", 1)
    interests = export["interests"]
    assert [len(items) for items in interests.values()] == [1] * 5
    assert interests["followedTopics"][0]["slug"] == "rye"
    assert interests["answerRequestsSent"][0]["user"]["name"] == "Other"
    assert interests["answerRequestsReceived"][0]["requester"]["name"] == "Other"

    await button(page, "Erase…").click()
    await button(page, "Erase for good").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Type the word first")
    await page.get_by_label("to confirm").fill("erase")
    await button(page, "Erase for good").click()
    await expect(page.locator(".profile .tag")).to_have_text(re.compile("erased", re.IGNORECASE))
    assert "ERASE_USER" in [entry["action"] for entry in await site.audit()]


@pytest.mark.slow
async def test_a_brigade_is_announced_voided_and_kept(open_console, site, key):
    comment = await site.user().post(key, "The target")
    page = await open_console()
    await go(page, "Brigades")
    await raise_brigade(site, comment)
    await expect(page.get_by_role("link", name="Brigades")).to_have_text("Brigades 1")
    await expect(card(page, "The target")).to_contain_text("3 downvotes")

    async def has_downvotes(count):
        assert (await site.reader.comment(comment))["downvotes"] == count

    await button(page, "Void the votes").click()
    await expect(page.get_by_role("link", name="Brigades")).to_have_text("Brigades")
    await eventually(lambda: has_downvotes(0), seconds=60)
    await button(page, "Undo").click()
    await expect(card(page, "The target")).to_contain_text("Kept")
    assert (await site.audit())[-1]["action"] == "KEEP_BRIGADE"


@pytest.mark.slow
async def test_the_policy_form_sends_only_what_changed(open_console, site):
    page = await open_console(site.admin)
    await go(page, "Policy")
    hold = page.get_by_label("Hold above")
    await hold.fill("0.1")
    names = await page.locator("form [name]").evaluate_all("all => all.map(each => each.name)")
    fields = (await site.admin(POLICY_INPUT))["__type"]["inputFields"]
    assert sorted(names) == sorted(field["name"] for field in fields)
    await button(page, "Save").click()
    await expect(hold).to_have_accessible_description(re.compile("out of order"))
    await expect(hold).to_be_focused()

    await hold.fill("0.6")
    await page.get_by_label("Banned phrases").fill("buy followers\n\n cheap pills ")
    await page.get_by_label("Allow guests").check()
    await page.get_by_label("Links allowed").fill("")
    async with page.expect_request(lambda sent: "updatePolicy" in (sent.post_data or "")) as sent:
        await button(page, "Save").click()
    assert (await sent.value).post_data_json["variables"]["input"] == {
        "holdAbove": 0.6,
        "allowsGuests": True,
        "bannedPhrases": ["buy followers", "cheap pills"],
        "maxLinks": None,
    }
    await expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    await expect(page.get_by_label("Links allowed")).to_have_value("3")


@pytest.mark.parametrize("options", [{}, PHONE], ids=["light desktop", "dark phone"])
@pytest.mark.slow
async def test_every_view_is_accessible_and_keeps_hostile_text_as_text(
    open_console, site, sql, key, options
):
    hostile = "<img src=x onerror=alert(1)>"
    await site.moderator.update_thread(key, title=hostile)
    # The API refuses such an address, and the console does not rely on that.
    await sql.execute("UPDATE threads SET url = 'javascript:alert(1)' WHERE key = $1", key)
    author = site.user(name=f"שלום {hostile}")
    parent = await site.user().post(key, f"مرحبا {hostile}")
    comment = await author.post(key, f"{hostile} [x](javascript:alert(1)) {'w' * 200}", parent)
    await site.user().report(comment, note=hostile)
    await raise_brigade(site, comment)
    await site.ban(author, reason=hostile)
    page = await open_console(site.admin, **options)

    async def check(selector):
        await expect(page.locator(selector).first).to_be_visible()
        await expect(page.locator("img, [href^=javascript]")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert await serious_findings(page) == []

    await expect(page.locator(".byline .name")).to_have_text(f"שלום {hostile}")
    await expect(page.locator(".parent .body p")).to_have_css("direction", "rtl")
    await page.keyboard.press("x")
    await check(".review")
    await page.keyboard.press("u")
    await check(".account:has(article) .audit-entry")
    await button(page, "Change the ban…").click()
    await check("dialog")
    await page.keyboard.press("Escape")
    views = {
        "Bans": ".banned",
        "Audit log": ".audit-entry",
        "Policy": ".policy",
        "Brigades": ".inset",
    }
    for name, selector in views.items():
        await go(page, name)
        await check(selector)
    await go(page, "Activity")
    await page.get_by_text("Show as a table").click()
    await check("table")
    await expect(page.locator(".chart.posted strong")).to_have_text("2")
    await expect(page.get_by_role("img", name="Posted in each hour")).to_be_visible()
