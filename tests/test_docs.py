import re

from app.settings import Settings
from tests.support.live import subscribe
from tests.support.processes import ROOT
from tests.support.sites import HELD


def read(page):
    return (ROOT / "docs" / page).read_text("utf-8")


async def test_the_examples_of_the_api_guide_run(alice, key):
    variables = {"eventCursor": await alice.cursor(key), "id": (await alice.post(key))["id"]}
    examples = re.findall(r"```graphql\n(.*?)```", read("api.md"), re.DOTALL)
    assert len(examples) > 5
    for example in examples:
        if example.startswith("subscription"):
            async with subscribe(alice, key, query=example, **variables) as reader:
                assert (await reader.next())["comment"]["id"] == variables["id"]
        else:
            assert all((await alice(example, key=key, **variables)).values())


async def test_the_examples_of_the_moderation_guide_run(site, key):
    comment = await site.user().post(key, HELD)
    examples = re.findall(r"```graphql\n(.*?)```", read("moderation.md"), re.DOTALL)
    assert len(examples) > 3
    for example in examples:
        assert all((await site.admin(example, id=comment["id"])).values())


def test_every_setting_is_documented():
    page = read("settings.md")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []
