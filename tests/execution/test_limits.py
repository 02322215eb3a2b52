"""Bad input and costly queries get a code, and change nothing."""

import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import reddit
from tests.support.api import refusal, unique
from tests.support.queries import nested_replies

BAD_TEXTS = ["a\x00b", "a\ud800b", "\udfff", "", "\u2060 ", "x" * 10_001]


def forged(content):
    return base64.urlsafe_b64encode(content).decode().rstrip("=")


FORGED = [
    "",
    "1",
    "!!!",
    "é",
    "\x00",
    "\ud800",
    forged(b"c:1"),
    forged(b"c:1:" + b"9" * 30),
    "A" * 9999,
]


@pytest.mark.parametrize("text", BAD_TEXTS, ids=lambda text: ascii(text[:5]))
async def test_bad_text(alice, moderator, key, text):
    comment = await alice.post(key)
    before = await alice.thread(key)
    for field, call in [
        ("body", alice.post(key, text)),
        ("body", alice.edit(comment, text)),
        ("threadKey", alice.post(text)),
        ("idempotencyKey", alice.post(key, idempotencyKey=text)),
        ("key", alice.thread(text)),
        ("key", moderator.update_thread(text, title="A title")),
        ("title", moderator.update_thread(key, title=text)),
        ("url", moderator.update_thread(key, url=f"https://{text}")),
    ]:
        error = await refusal(call)
        assert (error.code, error.field) == ("BAD_INPUT", field)
    assert await alice.thread(key) == before


@pytest.mark.parametrize("text", FORGED, ids=lambda text: ascii(text[:8]))
async def test_forged_ids_and_cursors(alice, key, text):
    for field, call in [
        ("id", alice.comment({"id": text})),
        ("id", alice("query($id: ID!) { node(id: $id) { id } }", id=text)),
        ("parentId", alice.post(key, parent={"id": text})),
        ("commentId", alice.edit({"id": text}, "text")),
        ("commentId", alice.delete({"id": text})),
        ("commentId", alice.vote({"id": text})),
        ("after", alice.tree(key, after=text)),
        ("after", alice.page(key, after=text)),
        ("before", alice.page(key, before=text)),
    ]:
        error = await refusal(call)
        assert (error.code, error.field) == ("BAD_INPUT", field)


async def test_ids_of_nothing_and_of_other_things(alice, key):
    comment = await alice.post(key)
    missing = {"id": forged(b"c:999999999:1")}
    assert await alice.comment(missing) is None
    for call in (alice.vote(missing), alice.delete(missing), alice.edit(missing, "text")):
        assert (await refusal(call)).code == "NOT_FOUND"
    assert (await refusal(alice.vote(comment["author"]))).code == "BAD_INPUT"


async def test_every_damage_to_a_cursor_is_noticed(api, large_thread):
    cursor = (await api.page(large_thread))["pageInfo"]["endCursor"]
    for index, character in enumerate(cursor):
        damaged = cursor[:index] + ("A" if character != "A" else "B") + cursor[index + 1 :]
        assert (await refusal(api.page(large_thread, after=damaged))).code == "BAD_INPUT"


async def test_sizes_out_of_range(api, key):
    for field, call in [
        ("first", api.page(key, first=101)),
        ("first", api.page(key, first=-1)),
        ("last", api.page(key, last=101)),
        ("last", api.page(key, first=1, last=1)),
        ("limit", api.tree(key, limit=501)),
        ("limit", api.tree(key, limit=0)),
        ("depth", api.tree(key, depth=0)),
        ("replies", api.tree(key, replies=-1)),
        ("key", api.thread("k" * 2001)),
        ("keys", api("query($keys: [String!]!) { threads(keys: $keys) { id } }", keys=["k"] * 101)),
        ("variables", api.page(key, first=2**40)),
        ("variables", api.page(key, sort="\ud800")),
    ]:
        error = await refusal(call)
        assert (error.code, error.field) == ("BAD_INPUT", field)


async def test_a_null_argument_means_its_default(api, large_thread):
    nulls = dict.fromkeys(("sort", "first", "replies", "depth", "limit", "after"))
    assert await api.tree(large_thread, **nulls) == await api.tree(large_thread)


def doubling_fragments(count):
    spreads = (f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(count))
    return f"{{ ...F0 }} {' '.join(spreads)} fragment F{count} on Query {{ __typename }}"


COSTLY_DOCUMENTS = {
    "depth": '{ comment(id: "") ' + "{ parent " * 40 + "{ id }" + " }" * 41,
    "depth of the parser": "{ a " * 2000 + "}" * 2000,
    "aliases": "{" + " ".join(f"a{n}: __typename" for n in range(101)) + "}",
    "tokens": "{ threads(keys: [" + '"a" ' * 5000 + "]) { id } }",
    "comments": "#\n" * 5001 + "{ __typename }",
    "length": '{ thread(key: "' + "k" * 200_000 + '") { id } }',
    "fragments": doubling_fragments(60),
}


@pytest.mark.parametrize("name", COSTLY_DOCUMENTS)
async def test_costly_documents(api, name):
    assert (await refusal(api(COSTLY_DOCUMENTS[name]))).code == "TOO_COSTLY"


async def test_a_fragment_that_spreads_itself(api):
    assert (await refusal(api("{ ...F } fragment F on Query { ...F }"))).code == "BAD_INPUT"


async def test_six_levels_of_replies_are_within_the_budget(alice, large_thread):
    data = await alice(nested_replies(6), key=large_thread, first=100, sort="OLD")
    assert len(data["thread"]["comments"]["edges"]) == 100


async def too_costly(api, key, fields):
    response = await api.send(f'{{ thread(key: "{key}") {{ {fields} }} }}')
    result = response.json()
    [error] = result["errors"]
    assert (result["data"], error["extensions"]["code"]) == (None, "TOO_COSTLY")
    return error["message"]


async def test_loading_too_many_rows(api, run_import, key):
    await run_import(
        key, [reddit.comment(f"c{n}", f"c{n % 60}" if n >= 60 else None) for n in range(6000)]
    )
    fields = "comments(first: {}) {{ nodes {{ replies(first: 100) {{ nodes {{ depth }} }} }} }}"
    assert len((await api.thread(key, fields.format(45)))["comments"]["nodes"]) == 45
    assert "loads more" in await too_costly(api, key, fields.format(60))


@pytest.mark.parametrize("level", ["comments(first: 100) { nodes", "tree { comments"])
@pytest.mark.slow
async def test_repeating_a_few_rows_without_end(api, large_thread, level):
    fields = "id"
    for _ in range(5):
        fields = f"{level} {{ thread {{ {fields} }} }} }}"
    assert "15,000 comments" in await too_costly(api, large_thread, fields)


async def test_repeating_fields(api, large_thread):
    author = " ".join(f"n{n}: name" for n in range(90))
    fields = f"comments {{ author {{ {author} }} ancestors {{ depth }} thread {{ id }} }}"
    fields = f"tree(first: 400, limit: 500) {{ {fields} }}"
    fields = f"comments(first: 3) {{ nodes {{ thread {{ {fields} }} }} }}"
    assert "values" in await too_costly(api, large_thread, fields)


@pytest.mark.slow
async def test_repeating_long_texts(api, run_import, key):
    await run_import(key, [reddit.comment(f"c{n}", body="x" * 10_000) for n in range(30)])
    aliases = " ".join(f"b{n}: body" for n in range(90))
    assert "characters" in await too_costly(api, key, f"tree {{ comments {{ {aliases} }} }}")


async def test_a_request_over_1_mb(api):
    async def chunks():
        for _ in range(17):
            yield b" " * 65536

    for content in (b" " * (2**20 + 1), chunks()):
        headers = {"content-type": "application/json"}
        response = await api.http.post(api.url, content=content, headers=headers)
        assert response.status_code == 413
        assert response.json()["errors"][0]["extensions"]["code"] == "TOO_COSTLY"


ANY_TEXT = st.text(st.characters() | st.sampled_from("\x00\ud800%[]<>*:/#?&"), max_size=30)


@settings(max_examples=150)
@given(key=ANY_TEXT | ANY_TEXT.map("https://".__add__), body=ANY_TEXT, retry=st.none() | ANY_TEXT)
@pytest.mark.slow
async def test_no_text_is_an_internal_error(api, key, body, retry):
    query = (
        "mutation($input: PostCommentInput!) { postComment(input: $input) { comment { body } } }"
    )
    input = {"threadKey": key, "body": body, "idempotencyKey": retry}
    result = (await api.signed_in(unique("fuzz")).send(query, input=input)).json()
    if "errors" in result:
        assert result["errors"][0]["extensions"]["code"] == "BAD_INPUT"
    else:
        assert result["data"]["postComment"]["comment"]["body"] == body
