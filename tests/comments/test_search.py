"""Full-text search of comments: ranking, filters, paging and hidden text."""

from tests.support.api import bodies, refusal, unique
from tests.support.sites import HELD, Site

SEARCH = """query($text: String!, $key: String, $author: ID, $first: Int, $after: String) {
  search(text: $text, threadKey: $key, authorId: $author, first: $first, after: $after) {
    nodes { body } pageInfo { hasNextPage endCursor }
  }
}"""


async def found(reader, text, **filters):
    return bodies((await reader(SEARCH, text=text, **filters))["search"]["nodes"])


async def test_matches_are_ranked_and_narrowed(site, api, sql, key):
    ann, passing = site.user(), "A long remark on many other things, that ends with an oven"
    await ann.post(key, passing)
    await site.user().post(key, "Ovens! The oven matters")
    await ann.post(unique("other"), "Хлеб in a Dutch oven")
    await (await Site.create(api, sql)).user().post(key, "Another site's oven")
    assert await found(site.reader, "OVEN") == [
        "Ovens! The oven matters",
        "Хлеб in a Dutch oven",
        passing,
    ]
    assert len(await found(site.reader, "oven", key=key)) == 2
    assert await found(site.reader, "oven", key=key, author=await ann.user_id()) == [passing]
    for text in ('"dutch oven"', "oven -matter -remark", "Хлеб"):
        assert await found(site.reader, text) == ["Хлеб in a Dutch oven"]
    for text in ("-oven", "the", "' & ! :*\\"):
        assert await found(site.reader, text) == []
    assert await found(site.reader, "oven", key="no such thread") == []
    assert await found(site.reader, '"oven dutch"') == []
    assert await found(site.reader, 'dutch -"oven dutch"') == ["Хлеб in a Dutch oven"]
    for text in ("a" * 201, "-" * 40 + "oven"):
        assert (await refusal(found(site.reader, text))).field == "text"


async def test_paging_gives_each_match_once(site, key):
    texts = [f"{'rye ' * (number % 3 + 1)}{number}" for number in range(11)]
    for text in texts:
        await site.user().post(key, text)
    seen, info = [], {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        page = (await site.reader(SEARCH, text="rye", first=3, after=info["endCursor"]))["search"]
        seen, info = seen + bodies(page["nodes"]), page["pageInfo"]
    assert sorted(seen) == sorted(texts)


async def test_hidden_text_does_not_even_match(site, key):
    author = site.user()
    removed, edited = (
        await author.post(key, "spelt removed"),
        await author.post(key, "spelt edited"),
    )
    assert len(await found(site.reader, "spelt")) == 2
    await site.decide(removed, "REMOVE")
    await author.edit(edited, "other")
    await author.delete(await author.post(key, "spelt deleted"))
    await author.post(key, f"spelt {HELD}")
    counts = [
        len(await found(reader, "spelt"))
        for reader in (site.reader, site.user(), author, site.moderator)
    ]
    assert counts == [0, 0, 1, 2]
