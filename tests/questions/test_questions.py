"""Asking, editing, answering, closing, moderating and merging questions."""

import asyncio

import pytest

from tests.support.api import SORTS, bodies, eventually, refusal
from tests.support.live import subscribe
from tests.support.questions import titles
from tests.support.sites import HELD


async def test_a_question_is_a_thread_whose_own_text_is_in_no_list_or_count(site):
    asker = site.user(name="Ann")
    question = await asker.ask(" Is <b> *bold*? ", body="    code\n\nWith **weight**")
    assert (question["title"], question["body"]) == (
        "Is <b> *bold*?",
        "    code\n\nWith **weight**",
    )
    assert question["bodyHtml"].startswith("<pre><code>code")
    assert (question["state"], question["author"]) == ("OPEN", {"name": "Ann"})
    assert question["viewerFollows"]

    answer = await site.user().answer(question)
    await asker.post(question["thread"]["key"], "Thanks", answer)
    fields = "title commentCount question { id answerCount } tree { comments { body } }"
    assert await site.reader.thread(question["thread"]["key"], fields) == {
        "title": "Is <b> *bold*?",
        "commentCount": 2,
        "question": {"id": question["id"], "answerCount": 1},
        "tree": {"comments": [{"body": "An answer"}, {"body": "Thanks"}]},
    }
    own_text = await site.reader.comment(question["comment"], "isQuestion listed bodyHtml")
    assert (own_text["isQuestion"], own_text["listed"]) == (True, False)
    assert own_text["bodyHtml"].startswith('<h2 dir="auto">Is &lt;b&gt; *bold*?</h2>')
    found = await site.reader("query($id: ID!) { node(id: $id) { __typename } }", id=question["id"])
    assert found["node"] == {"__typename": "Question"}


@pytest.mark.parametrize(
    ("input", "field"),
    [
        ({"title": "\u2060"}, "title"),
        ({"title": "two\nlines"}, "title"),
        ({"title": "two\u2028lines"}, "title"),
        ({"title": "x" * 201}, "title"),
        ({"body": "x" * 10_001}, "body"),
        ({"topics": ["unknown\0"]}, "topics"),
        ({"topics": list("abcdef")}, "topics"),
    ],
)
async def test_a_bad_question_is_refused(site, input, field):
    assert (await refusal(site.user().ask(**input))).field == field
    assert (await site.moderator("{ recentThreads { nodes { id } } }"))["recentThreads"] == {
        "nodes": []
    }


async def test_asking_twice_at_once_with_one_key_makes_one_question(site, other_api):
    asker = site.user()
    askers = [asker, asker.through(site.on(other_api))] * 3
    results = await asyncio.gather(*(each.ask(idempotencyKey="once") for each in askers))
    assert len({question["id"] for question in results}) == 1
    assert (
        len((await site.moderator("{ recentThreads { nodes { id } } }"))["recentThreads"]["nodes"])
        == 1
    )
    assert (await refusal(asker.ask("Another?", idempotencyKey="once"))).code == "CONFLICT"


async def test_slugs_are_unique_and_outlive_a_retitle(site, api):
    asker = site.user()
    first, twin = (
        await asker.ask("Why won't café 元気 rise?"),
        await asker.ask("Why won't café 元気 rise?"),
    )
    assert first["slug"].startswith("why-wont-café-元気-rise-")
    assert first["slug"] != twin["slug"]

    edited = await asker.curate("editQuestion", first, title="How long to proof?")
    edited = await asker.curate("editQuestion", edited, body="At 20 °C")
    assert (edited["title"], edited["body"]) == ("How long to proof?", "At 20 °C")
    assert edited["slug"].startswith("how-long-to-proof-")
    assert await site.reader.question(first, "id slug thread { title }") == {
        "id": first["id"],
        "slug": edited["slug"],
        "thread": {"title": "How long to proof?"},
    }
    history = await asker.comment(first["comment"], "revisions { nodes { body } }")
    assert bodies(history["revisions"]["nodes"]) == ["How long to proof?", first["title"]]
    assert (
        await refusal(site.user().curate("editQuestion", first, title="Mine"))
    ).code == "FORBIDDEN"
    for slug in ("", "no-such-abcd1234", "\0"):
        assert await site.reader.question({"slug": slug}) is None
    assert await api.question(first) is None


async def test_a_question_can_be_edited_long_after_a_comment_cannot(site, sql):
    asker = site.user()
    question = await asker.ask()
    answer = await asker.answer(question)
    await sql.execute(
        """UPDATE comments SET created_at = now() - interval '30 days'
        WHERE site_id = (SELECT id FROM sites WHERE slug = $1)""",
        site.slug,
    )
    assert (await refusal(asker.edit(answer, "late"))).code == "FORBIDDEN"
    await asker.edit(question["comment"], "New title\r\n\r\nNew body")
    assert await asker.question(question, "title body") == {
        "title": "New title",
        "body": "New body",
    }


async def test_votes_on_a_question_reach_live_readers(site):
    question, voter = await site.user().ask(), site.user()
    key = question["thread"]["key"]
    async with subscribe(site.reader, key, await site.reader.cursor(key)) as reader:
        await voter.vote(question["comment"])
        [counted] = (await reader.next())["comments"]
    assert (counted["id"], counted["score"]) == (question["comment"]["id"], 1)
    assert await voter.question(question, "score comment { viewerVote }") == {
        "score": 1,
        "comment": {"viewerVote": "UP"},
    }


async def test_live_readers_get_an_event_when_the_threads_title_changes_or_is_hidden(site):
    question = await (asker := site.user()).ask()
    key = question["thread"]["key"]
    async with subscribe(site.reader, key, await site.reader.cursor(key)) as reader:
        for title, change in (
            ("New", lambda: asker.curate("editQuestion", question, title="New")),
            (None, lambda: site.decide(question["comment"], "REMOVE")),
        ):
            await change()
            events = [await reader.next() for _ in range(2)]
            assert [event["type"] for event in events] == ["ThreadChanged", "CommentChanged"]
            assert events[0]["thread"]["title"] == title


async def test_the_accepted_answer_comes_first_and_live_readers_see_it(site):
    asker, other = site.user(), site.user()
    question = await asker.ask()
    key = question["thread"]["key"]
    plain, best, chosen = [
        await other.answer(question, body) for body in ("plain", "best", "chosen")
    ]
    await asker.vote(best)
    await site.settled()
    ranked = await site.reader.question(question, "answers { nodes { body } }")
    assert bodies(ranked["answers"]["nodes"]) == ["best", "plain", "chosen"]

    async with subscribe(site.reader, key, await site.reader.cursor(key)) as reader:
        await asker.accept(plain)
        assert (await reader.next())["comment"]["accepted"]
        for _ in range(2):
            assert (await asker.accept(chosen))["accepted"]
        changes = [(await reader.next())["comment"] for _ in range(2)]
    assert [(each["body"], each["accepted"]) for each in changes] == [
        ("plain", False),
        ("chosen", True),
    ]
    for sort in SORTS:
        assert (await site.reader.page(key, sort=sort))["nodes"][0]["body"] == "chosen"
    assert (await site.reader.question(question))["acceptedAnswer"] == {"id": chosen["id"]}

    reply = await other.post(key, "a reply", best)
    assert (await refusal(other.accept(best))).code == "FORBIDDEN"
    for comment in (reply, question["comment"], await other.post("an article")):
        assert (await refusal(asker.accept(comment))).field == "answerId"
    pinning = site.moderator.mutate("pinComment", "__typename", commentId=best["id"])
    assert (await refusal(pinning)).code == "CONFLICT"

    await site.decide(chosen, "REMOVE")
    assert (await site.reader.question(question))["acceptedAnswer"] is None
    assert (await refusal(asker.accept(chosen))).code == "CONFLICT"


async def test_reports_hold_an_accepted_answer(site):
    await site.set_policy(reportsToHold=1)
    asker = site.user()
    answer = await asker.answer(await asker.ask())
    await asker.accept(answer)
    assert (await (await site.established_user()).report(answer))["state"] == "PENDING"


async def test_a_closed_question_takes_replies_and_no_answers(site):
    asker, other = site.user(), site.user()
    question = await asker.ask()
    key, answer = question["thread"]["key"], await other.answer(question)
    assert (await refusal(other.curate("closeQuestion", question))).code == "FORBIDDEN"
    assert (await asker.curate("closeQuestion", question))["state"] == "CLOSED"

    for parent in (None, question["comment"]):
        assert (await refusal(other.post(key, parent=parent))).code == "LOCKED"
    assert await other.thread(key, "viewerCanComment") == {"viewerCanComment": False}
    await other.edit(answer, "still editable")
    await other.post(key, "a reply", answer)

    assert (await asker.curate("closeQuestion", question, closed=False))["state"] == "OPEN"
    await other.answer(question)
    await site.moderator.curate("closeQuestion", question, reason="Off topic")
    await asker.curate("closeQuestion", question)
    assert (
        await refusal(asker.curate("closeQuestion", question, closed=False))
    ).code == "FORBIDDEN"
    assert await site.audit("action reason comment { isQuestion }") == [
        {"action": "CLOSE_QUESTION", "reason": "Off topic", "comment": {"isQuestion": True}}
    ]


async def test_a_question_is_moderated_by_its_title_too(site):
    await site.set_policy(bannedPhrases=["cheap pills"])
    asker, other = site.user(), site.user()
    assert (await asker.ask("Where to buy cheap pills?"))["comment"]["state"] == "REMOVED"
    held = await (asker := site.user()).ask("Held?", body=HELD)
    assert (held["title"], held["comment"]["state"]) == ("Held?", "PENDING")
    assert await other.question(held) is None
    assert (await refusal(other.answer(held))).code == "NOT_FOUND"
    assert await titles(other, "questions") == []
    assert await titles(asker, "questions") == ["Held?"]

    await site.decide(held["comment"], "APPROVE")
    answer = await other.answer(held)
    await site.decide(held["comment"], "REMOVE")
    placeholder = await other.question(held, "title slug thread { title } answers { nodes { id } }")
    assert placeholder == {
        "title": None,
        "slug": held["slug"].removeprefix("held-"),
        "thread": {"title": None},
        "answers": {"nodes": [{"id": answer["id"]}]},
    }
    assert (await refusal(other.answer(held))).code == "LOCKED"
    retitling = site.moderator.update_thread(held["thread"]["key"], title="Shown")
    assert (await refusal(retitling)).code == "CONFLICT"


async def test_a_shadow_banned_asker_changes_nothing_for_others(site):
    asker, other = site.user(), site.user()
    older = await asker.ask("Older")
    answer = await other.answer(older)
    await site.ban(asker, "SHADOW")
    shadowed = await asker.ask("Shadowed")
    assert (shadowed["thread"]["title"], shadowed["comment"]["state"]) == ("Shadowed", "PUBLISHED")
    await asker.answer(shadowed)
    fields = "answerCount thread { commentCount viewerCanComment }"
    assert await asker.question(shadowed, fields) == {
        "answerCount": 1,
        "thread": {"commentCount": 1, "viewerCanComment": True},
    }
    edited = await asker.curate("editQuestion", older, title="Edited")
    assert (edited["title"], edited["thread"]["title"]) == ("Edited", "Edited")
    assert await titles(asker, "questions") == ["Shadowed", "Edited"]
    assert await titles(other, "questions") == ["Older"]
    await asker.accept(answer)
    await asker.curate("closeQuestion", older)
    assert await other.question(older, "state acceptedAnswer { id }") == {
        "state": "OPEN",
        "acceptedAnswer": None,
    }


async def test_a_duplicate_merges_into_a_question_that_gains_its_answers_and_followers(site):
    asker, fan, both = site.user(), site.user(), site.user()
    canonical, duplicate = await site.user().ask("Canonical"), await asker.ask("Duplicate")
    kept, moved = await fan.answer(canonical, "kept"), await fan.answer(duplicate, "moved")
    await asker.accept(moved)
    await fan.vote(duplicate["comment"])
    for user, question in ((fan, duplicate), (both, duplicate), (both, canonical)):
        await user.follow(question["id"])

    for _ in range(2):
        merged = await site.moderator.curate(
            "mergeQuestions", duplicate, intoQuestionId=canonical["id"]
        )
        assert (merged["state"], merged["mergedInto"]) == ("MERGED", {"id": canonical["id"]})
    await site.settled()
    merged_duplicate = await fan.question(duplicate)
    assert (
        merged_duplicate["title"],
        merged_duplicate["score"],
        merged_duplicate["answerCount"],
    ) == ("Duplicate", 1, 0)
    assert merged_duplicate["thread"] == canonical["thread"]
    fields = "score viewerFollows answers { nodes { body accepted score } }"
    assert await fan.question(canonical, fields) == {
        "score": 0,
        "viewerFollows": True,
        "answers": {
            "nodes": [{"body": b, "accepted": False, "score": 0} for b in ("kept", "moved")]
        },
    }
    counted = await fan.thread(canonical["thread"]["key"], "counts { follows }")
    assert counted["counts"] == {"follows": 4}
    assert await titles(fan, "questions") == ["Canonical"]

    third = await site.user().ask("Third")
    for attempt, code in (
        (both.vote(duplicate["comment"]), "CONFLICT"),
        (asker.curate("editQuestion", duplicate, title="Again"), "CONFLICT"),
        (asker.accept(kept), "FORBIDDEN"),
        (
            site.moderator.curate("mergeQuestions", duplicate, intoQuestionId=third["id"]),
            "CONFLICT",
        ),
        (
            site.moderator.curate("mergeQuestions", canonical, intoQuestionId=duplicate["id"]),
            "BAD_INPUT",
        ),
        (
            site.moderator.mutate(
                "mergeThreads", "__typename", key=third["thread"]["key"], intoKey="a"
            ),
            "CONFLICT",
        ),
    ):
        assert (await refusal(attempt)).code == code

    await site.reader.question(duplicate)
    await site.decide(duplicate["comment"], "REMOVE")
    assert (await site.reader.question(duplicate))["title"] is None


async def test_an_answer_notifies_the_asker_and_links_to_the_questions_page(site):
    await site.set_policy(questionUrl="https://example.com/q/{slug}")
    asker = site.user()
    question = await asker.ask("Linked")
    await site.user().answer(question)
    code = question["slug"].removeprefix("linked-")

    async def is_notified():
        query = "{ inbox { notifications { nodes { kind comment { thread { title url } } } } } }"
        assert (await asker(query))["inbox"]["notifications"]["nodes"] == [
            {
                "kind": "REPLY",
                "comment": {"thread": {"title": "Linked", "url": f"https://example.com/q/{code}"}},
            }
        ]

    await eventually(is_notified)
    assert (await site.reader.question({"slug": code}))["id"] == question["id"]
