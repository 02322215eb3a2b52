"""Sort orders, cursors, connections and trees of comments."""

import asyncio
from collections import Counter

import pytest

from tests.support import reddit
from tests.support.api import SORTS, bodies, eventually, refusal, unique


def ids(comments):
    return [comment["id"] for comment in comments]


@pytest.fixture(scope="module")
async def voted_thread(api, run_import):
    """Five comments, named by their votes, posted an hour apart in this order."""
    key = unique("voted")
    names = ["+9 -1", "+0 -0", "+3 -3", "+12 -3", "+1 -0"]
    await run_import(
        key,
        [
            reddit.comment(f"c{hour}", body=name, created_utc=reddit.NOON_2012 + hour * 3600)
            for hour, name in enumerate(names)
        ],
    )
    for comment in (await api.page(key))["nodes"]:
        ups, downs = (abs(int(count)) for count in comment["body"].split())
        votes = ["UP"] * ups + ["DOWN"] * downs
        await asyncio.gather(*(api.signed_in().vote(comment, vote) for vote in votes))

    async def is_counted():
        comments = (await api.tree(key))["comments"]
        assert all(c["body"] == f"+{c['upvotes']} -{c['downvotes']}" for c in comments)

    await eventually(is_counted)
    return key


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("BEST", ["+9 -1", "+12 -3", "+1 -0", "+3 -3", "+0 -0"]),
        ("HOT", ["+12 -3", "+9 -1", "+1 -0", "+3 -3", "+0 -0"]),
        ("TOP", ["+12 -3", "+9 -1", "+1 -0", "+0 -0", "+3 -3"]),
        ("NEW", ["+1 -0", "+12 -3", "+3 -3", "+0 -0", "+9 -1"]),
        ("OLD", ["+9 -1", "+0 -0", "+3 -3", "+12 -3", "+1 -0"]),
        ("CONTROVERSIAL", ["+3 -3", "+12 -3", "+9 -1", "+0 -0", "+1 -0"]),
    ],
)
async def test_sorts(api, voted_thread, sort, expected):
    assert bodies((await api.page(voted_thread, sort=sort))["nodes"]) == expected
    assert bodies((await api.tree(voted_thread, sort=sort))["comments"]) == expected


async def test_a_page_of_exactly_all_comments_has_no_next_page(api, voted_thread):
    page = await api.page(voted_thread, first=5)
    assert (len(page["nodes"]), page["pageInfo"]["hasNextPage"]) == (5, False)
    assert (await api.page(voted_thread, last=5))["pageInfo"]["hasPreviousPage"] is False
    assert (await api.tree(voted_thread, first=5))["more"] == []


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.slow
async def test_connections_page_alike_in_both_directions(api, large_thread, sort):
    forward, backward, after, before = [], [], None, None
    while True:
        page = await api.page(large_thread, sort=sort, first=100, after=after)
        assert page["pageInfo"]["hasPreviousPage"] is bool(after)
        forward, after = forward + page["edges"], page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            break
    while True:
        page = await api.page(large_thread, sort=sort, last=70, before=before)
        assert page["pageInfo"]["hasNextPage"] is bool(before)
        backward, before = page["edges"] + backward, page["pageInfo"]["startCursor"]
        if not page["pageInfo"]["hasPreviousPage"]:
            break
    assert forward == backward
    assert len({edge["node"]["id"] for edge in forward}) == len(forward) == page["totalCount"]

    bounds = {"after": forward[200]["cursor"], "before": forward[204]["cursor"]}
    assert (await api.page(large_thread, sort=sort, **bounds))["edges"] == forward[201:204]


async def test_page_sizes(api, large_thread):
    assert len((await api.page(large_thread))["nodes"]) == 20
    empty = await api.page(large_thread, first=0)
    assert (empty["nodes"], empty["pageInfo"]["hasNextPage"]) == ([], True)


async def test_new_comments_do_not_shift_the_next_page(alice, key):
    for number in range(30):
        await alice.post(key, f"old {number}")
    newest = await alice.page(key, sort="NEW", first=10)
    for _ in range(5):
        await alice.post(key, "new")
    following = await alice.page(key, sort="NEW", first=10, after=newest["pageInfo"]["endCursor"])
    assert bodies(following["nodes"]) == [f"old {number}" for number in range(19, 9, -1)]


async def test_the_edge_of_a_new_comment_has_a_usable_cursor(alice, key):
    await alice.post(key, "older")
    fields = "commentEdge(sort: NEW) { cursor node { body } }"
    edge = (await alice.mutate("postComment", fields, threadKey=key, body="newer"))["commentEdge"]
    assert edge["node"] == {"body": "newer"}
    assert bodies((await alice.page(key, sort="NEW", after=edge["cursor"]))["nodes"]) == ["older"]


async def test_a_cursor_outlives_its_comment(alice, key):
    first, _ = await alice.post(key, "first"), await alice.post(key, "second")
    cursor = (await alice.page(key, sort="OLD", first=1))["pageInfo"]["endCursor"]
    await alice.delete(first)
    assert bodies((await alice.page(key, sort="OLD", after=cursor))["nodes"]) == ["second"]


async def test_a_cursor_belongs_to_one_list_and_one_sort(api, large_thread, voted_thread):
    cursor = (await api.page(large_thread, sort="NEW"))["pageInfo"]["endCursor"]
    assert (await refusal(api.page(large_thread, sort="OLD", after=cursor))).field == "after"
    assert (await refusal(api.page(voted_thread, sort="NEW", before=cursor))).field == "before"


async def test_many_shallow_branches_are_each_read_once(api, run_import, key):
    tops = [reddit.comment(f"a{n}", replies=[reddit.comment(f"b{n}", f"a{n}")]) for n in range(350)]
    await run_import(key, tops)
    comments = await api.whole_tree(key, first=50, depth=2)
    assert len(comments) == len(set(ids(comments))) == 700


async def test_following_every_entry_of_a_large_thread_reads_each_comment_once(api, large_thread):
    comments = await api.whole_tree(large_thread, first=200, replies=20, depth=20, limit=500)
    assert len(comments) == len(set(ids(comments))) == 1400
    replies = Counter(comment["parentId"] for comment in comments)
    assert all(comment["replyCount"] == replies[comment["id"]] for comment in comments)


async def test_a_tree_keeps_to_its_shape_and_accounts_for_the_rest(api, large_thread):
    tree = await api.tree(large_thread, sort="OLD", first=30, replies=3, depth=4, limit=100)
    comments, more = tree["comments"], {entry["parentId"]: entry for entry in tree["more"]}
    shown = Counter(comment["parentId"] for comment in comments)
    assert (len(comments), shown.pop(None), max(shown.values())) == (100, 30, 3)
    assert max(comment["depth"] for comment in comments) == 3
    assert more[None]["count"] == (await api.page(large_thread))["totalCount"] - 30

    path = []
    for comment in comments:
        path[comment["depth"] :] = [comment["id"]]
        assert comment["parentId"] == ([None, *path][-2]), "not depth first"
        cut = more.get(comment["id"], {"count": 0})["count"]
        assert shown[comment["id"]] + cut == comment["replyCount"]


async def test_the_budget_goes_to_the_lightest_replies(api, run_import, key):
    # Weights: a 1, a1 2, a11 4, a2 4, a111 8; b 2, b1 4; c 3, c1 6.
    names = ["a", "b", "c", "a1", "a2", "b1", "c1", "a11", "a111"]
    await run_import(key, [reddit.comment(name, name[:-1]) for name in names])
    tree = await api.tree(key, sort="OLD", limit=7)
    assert bodies(tree["comments"]) == ["a", "a1", "a11", "a2", "b", "b1", "c"]
    assert bodies((await api.tree(key, sort="OLD", limit=2))["comments"]) == ["a", "b"]


async def test_a_permalink_has_its_context_and_its_branch(alice, key):
    chain = [None]
    for body in "abcd":
        chain.append(await alice.post(key, body, chain[-1]))
    fields = "thread { key } parent { body } ancestors { body } tree { comments { body depth } }"
    assert await alice.comment(chain[3], fields) == {
        "thread": {"key": key},
        "parent": {"body": "b"},
        "ancestors": [{"body": "a"}, {"body": "b"}],
        "tree": {"comments": [{"body": "d", "depth": 3}]},
    }
    assert await alice.comment(chain[1], "parent { id } ancestors { id }") == {
        "parent": None,
        "ancestors": [],
    }
