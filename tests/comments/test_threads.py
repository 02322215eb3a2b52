"""Thread keys and their normal form, node ids, and a thread's title and URL."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.comments.thread_keys import normal_key
from app.domain.errors import BadInput
from tests.support.api import refusal, unique
from tests.support.live import subscribe

COUNTS = "query($keys: [String!]!) { threads(keys: $keys) { key commentCount } }"
NODE = "query($id: ID!) { node(id: $id) { __typename id ... on Thread { key } } }"


async def test_an_unknown_key_is_an_empty_thread_and_stores_nothing(api, sql, key):
    thread = await api.thread(key, "commentCount tree { comments { id } more { count } }")
    assert thread == {"commentCount": 0, "tree": {"comments": [], "more": []}}
    assert await sql.fetchval("SELECT count(*) FROM thread_keys WHERE key = $1", key) == 0


async def test_a_thread_keeps_its_id_from_before_its_first_comment(api, alice, key):
    id = (await api.thread(key))["id"]
    expected = {"node": {"__typename": "Thread", "id": id, "key": key}}
    assert await api(NODE, id=id) == expected
    await alice.post(key)
    assert (await alice.thread(key))["id"] == id
    assert await api(NODE, id=id) == expected


async def test_node_finds_comments_and_users(api, alice, key):
    comment = await alice.post(key)
    assert (await api(NODE, id=comment["id"]))["node"]["__typename"] == "Comment"
    assert (await api(NODE, id=comment["author"]["id"]))["node"]["__typename"] == "User"


async def test_spellings_of_a_url_are_one_thread_everywhere(api, alice):
    host = f"{unique('site')}.example"
    spellings = [
        f"https://{host}/a",
        f"http://{host}/a/",
        f"HTTPS://{host.upper()}:443/a/index.html",
        f"https://{host}/%61?fbclid=x&utm_source=y#c1",
    ]
    async with subscribe(api, spellings[1], await api.cursor(spellings[2])) as subscriber:
        first = await alice.post(spellings[0])
        await alice.post(spellings[3], parent=first)
        assert (await subscriber.next())["comment"]["id"] == first["id"]
    expected = [{"key": f"{host}/a", "commentCount": 2}] * len(spellings)
    assert (await alice(COUNTS, keys=spellings))["threads"] == expected


@pytest.mark.parametrize(
    ("key", "normal"),
    [
        ("https://example.com", "example.com"),
        ("https://example.com/?p=1", "example.com?p=1"),
        ("https://example.com/index.html?p=2", "example.com?p=2"),
        ("https://example.com/a?z=1&UTM_Medium=x&b=2", "example.com/a?b=2&z=1"),
        ("https://example.com/?q=a+b", "example.com?q=a%20b"),
        ("https://example.com/Case", "example.com/Case"),
        ("https://example.com:8443/a", "example.com:8443/a"),
        ("https://example.com/café", "example.com/caf%C3%A9"),
        ("https://example.com/caf%c3%a9", "example.com/caf%C3%A9"),
        ("https://example.com/a%2fb%7E/100%", "example.com/a%2Fb~/100%25"),
        ("https://bücher.example/", "xn--bcher-kva.example"),
        ("https://straße.example./a/./b/../c", "xn--strae-oqa.example/a/c"),
        ("https://name:password@example.com/a", "example.com/a"),
        ("http://[::1]:80/a", "[::1]/a"),
        ("https://example.com/#/post/1", "example.com#/post/1"),
        ("https://example.com/a#!post", "example.com/a#!post"),
        ("Post 42/", "Post 42/"),
        ("/a/index.html?utm_source=x", "/a/index.html?utm_source=x"),
        ("ftp://example.com/a/", "ftp://example.com/a/"),
        ("http://example.com:port/", "http://example.com:port/"),
    ],
)
async def test_normal_form(api, key, normal):
    assert (await api.thread(key))["key"] == normal
    assert (await api.thread(normal))["key"] == normal


URL_PIECES = ["http://", "https:", "http", "/", "?", "#", "%", "%2F", "&", ":", "@", "[", "]", " "]


@given(st.lists(st.sampled_from([*URL_PIECES, "index.html", "80", "A", "é"]) | st.text(max_size=2)))
def test_a_normal_form_is_its_own_normal_form(pieces):
    try:
        normal = normal_key("http://" + "".join(pieces))
    except BadInput:
        return
    assert normal_key(normal) == normal


async def test_the_longest_key_can_be_stored(alice):
    key = "".join(chr(0x4E00 + index * 7) for index in range(2000))
    assert (await alice.post(key, fields="thread { key }")) == {"thread": {"key": key}}


async def test_a_bad_key_fails_only_its_own_item(api, alice, key):
    await alice.post(key)
    response = (await alice.send(COUNTS, keys=["never-used", "x" * 2001, key])).json()
    assert response["data"]["threads"] == [
        {"key": "never-used", "commentCount": 0},
        None,
        {"key": key, "commentCount": 1},
    ]
    [error] = response["errors"]
    assert (error["path"], error["extensions"]["code"]) == (["threads", 1], "BAD_INPUT")


async def test_a_moderator_describes_a_thread(api, moderator, key):
    described = {"title": "A <b>title</b>", "url": "https://example.com/a"}
    async with subscribe(api, key, await api.cursor(key)) as subscriber:
        assert await moderator.update_thread(key, **described) == described
        event = await subscriber.next()
    assert (event["type"], event["thread"]) == (
        "ThreadChanged",
        described | {"commentCount": 0, "locked": False, "slowModeSeconds": 0},
    )
    assert await moderator.update_thread(key, url=None) == described | {"url": None}


async def test_others_cannot_describe_a_thread(api, alice, moderator, key):
    assert (await refusal(api.update_thread(key, title="x"))).code == "UNAUTHENTICATED"
    assert (await refusal(alice.update_thread(key, title="x"))).code == "FORBIDDEN"
    assert (await refusal(moderator.update_thread(key, url="javascript:alert(1)"))).field == "url"
    assert (await api.thread(key))["title"] is None
