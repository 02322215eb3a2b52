"""GraphiQL in Chromium. Its CDN files come from npm, so their integrity hashes are checked too."""

import json
import re

from playwright.async_api import expect

from app.web.explorer import examples
from tests.support.api import eventually
from tests.support.browser import NODE_MODULES

CDN = re.compile(r"https://unpkg\.com/(?P<name>[^@]+)@(?P<version>[^/]+)/(?P<file>.+)")
ALIASES = {"graphql-ws": "graphql-ws-5"}


async def open_explorer(new_page, user, key=None):
    async def from_npm(route):
        if not (wanted := CDN.fullmatch(route.request.url)):
            return await route.abort()
        package = NODE_MODULES / ALIASES.get(wanted["name"], wanted["name"])
        headers = {"access-control-allow-origin": "*"}
        return await route.fulfill(path=package / wanted["file"], headers=headers)

    page = await new_page()
    await page.route(lambda url: not url.startswith(user.url), from_npm)
    await page.goto(f"{user.url}#thread={key}&token={user.bearer}" if key else user.url)
    return page


async def run_example(page, name):
    await page.get_by_role("tab", name=name).click()
    await press_run(page, name)


async def press_run(page, name):
    # GraphiQL reads the new tab's operation a moment later, and until then sends the old name.
    editor = page.locator(".graphiql-query-editor .CodeMirror")
    await expect(editor).to_have_js_property("CodeMirror.operationName", name)
    await page.locator(".graphiql-execute-button").click()


async def shown_result(page):
    # The editor draws only the lines in view, so ask it for its text.
    text = await page.locator(".result-window .CodeMirror").evaluate("e => e.CodeMirror.getValue()")
    return json.loads(text or "{}")


async def result_with(page, text):
    async def check():
        result = await shown_result(page)
        assert text in json.dumps(result)
        return result

    result = await eventually(check, seconds=30)
    assert "errors" not in result
    return result["data"]


async def test_the_explorer_runs_its_examples(new_page, alice, bob, key):
    comment = await bob.post(key, "A question")
    await bob.post(key, "An answer", comment)
    page = await open_explorer(new_page, alice, key)
    await expect(page.get_by_role("tab")).to_have_count(len(examples()))
    assert len(examples()) == 5, "run the new example here"

    # The first example runs without a click on its tab, as it would for a newcomer.
    await press_run(page, "ReadThread")
    tree = (await result_with(page, '"tree"'))["thread"]["tree"]
    assert [shown["body"] for shown in tree["comments"]] == ["A question", "An answer"]

    await run_example(page, "NestedReplies")
    (top,) = (await result_with(page, '"replies"'))["thread"]["comments"]["nodes"]
    assert "An answer" in top["replies"]["nodes"][0]["bodyHtml"]

    await run_example(page, "PostComment")
    await result_with(page, "<strong>explorer</strong>")

    await run_example(page, "Upvote")
    await result_with(page, '"viewerVote": "UP"')
    assert (await alice.comment(comment, "viewerVote"))["viewerVote"] == "UP"

    await run_example(page, "WatchThread")

    # The example has no cursor, and nothing tells when it has begun to listen.
    async def sees_a_new_comment():
        await bob.post(key, "Seen live")
        assert "Seen live" in json.dumps(await shown_result(page))

    await eventually(sees_a_new_comment, seconds=30)


async def test_without_a_link_the_first_example_runs_on_the_first_visit_and_the_next(new_page, api):
    page = await open_explorer(new_page, api)
    for _ in range(2):
        await press_run(page, "ReadThread")
        await result_with(page, '"eventCursor"')
        await expect(page.get_by_role("tab")).to_have_count(len(examples()))
        await page.reload()
