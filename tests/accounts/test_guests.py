"""Guests, the demo's sign-in and the console's link."""

from urllib.parse import parse_qs

import jwt
import pytest

from tests.support.api import refusal
from tests.support.processes import SECRET, threadline


async def guest_of(reader, name="ann", **headers):
    client = reader.with_token(None)
    client.headers = {header.replace("_", "-"): value for header, value in headers.items()}
    return reader.with_token((await client.mutate("signInAsGuest", "token", name=name))["token"])


async def test_guests_are_off_until_a_site_allows_them(site, key):
    assert (await refusal(guest_of(site.reader))).code == "FORBIDDEN"
    await site.set_policy(allowsGuests=True)
    guest = await guest_of(site.reader)
    await guest.post(key)
    assert (await refusal(guest_of(site.reader, " "))).field == "name"
    await site.set_policy(allowsGuests=False)
    assert (await refusal(guest.post(key))).code == "UNAUTHENTICATED"


async def test_a_guest_is_nobody_else_and_is_held_until_approved_once(site, key):
    await site.set_policy(allowsGuests=True)
    guest, fields = await guest_of(site.reader), "id state author { id name isGuest }"
    first = await guest.post(key, fields=fields)
    member = await site.user("ann").post(key, fields=fields)
    assert (first["state"], first["author"]["isGuest"], member["author"]["isGuest"]) == (
        "PENDING",
        True,
        False,
    )
    assert await (await guest_of(site.reader)).user_id() not in (
        first["author"]["id"],
        member["author"]["id"],
    )
    await site.decide(first, "APPROVE")
    assert (await guest.post(key))["state"] == "PUBLISHED"
    with pytest.raises(jwt.InvalidSignatureError):
        jwt.decode(guest.bearer, SECRET, ["HS256"])


@pytest.mark.parametrize("is_trusted", [False, True])
@pytest.mark.slow
async def test_forwarded_addresses_count_only_from_a_trusted_proxy(
    site, start_server, key, is_trusted
):
    await site.set_policy(allowsGuests=True)
    proxies = {"trusted_proxies": "10.0.0.0/8, 127.0.0.1"} if is_trusted else {}
    async with start_server(rate_limits="on", guest_rate="1/minute", **proxies) as server:
        reader = site.on(server)
        await guest_of(reader, x_forwarded_for="2001:db8:0:1::1")
        # The client forged the first address, and the second is in the same /64 as above.
        again = guest_of(reader, x_forwarded_for="192.0.2.9, 2001:db8:0:1::2, 10.0.0.5")
        assert (await refusal(again)).code == "RATE_LIMITED"
        other = guest_of(reader, x_forwarded_for="192.0.2.1")
        assert await other if is_trusted else (await refusal(other)).code == "RATE_LIMITED"


@pytest.mark.slow
async def test_the_demos_sign_in_needs_the_flag_and_loopback(api, own_database, http):
    path = "/demo/demo-admin/token"
    assert (await http.get(api.server.base_url + path)).status_code == 404
    async with own_database(demo="on") as (demo, _):
        url = demo.server.base_url + path
        response = await http.get(url, headers={"origin": "https://example.com"})
        assert (response.status_code, "access-control-allow-origin" in response.headers) == (
            200,
            False,
        )
        for headers in ({"host": "example.com"}, {"x-forwarded-for": "192.0.2.1"}):
            assert (await http.get(url, headers=headers)).status_code == 404


async def test_the_admin_command_prints_a_link_that_signs_in(site, stores):
    await site.user("admin", email="admin@example.com").user_id()
    link = threadline(
        "admin", "--site", site.slug, "--url", "https://example.com/", **stores
    ).stdout
    address, _, fragment = link.strip().partition("#")
    [slug], [bearer] = parse_qs(fragment).values()
    assert (address, slug) == ("https://example.com/admin", site.slug)
    assert (await site.reader.with_token(bearer)("{ viewer { role } }"))["viewer"][
        "role"
    ] == "ADMIN"
    data = await site.reader.with_token(bearer)("{ account { personalData { email } } }")
    assert data["account"]["personalData"]["email"] == "admin@example.com"


async def test_activity_counts_this_hours_posts_and_decisions(site, key):
    comments = [await site.user().post(key) for _ in range(3)]
    await site.decide(comments[0], "REMOVE")
    hours = (await site.moderator("{ activity(hours: 3) { start posted removed } }"))["activity"]
    assert [hour["start"] for hour in hours] == sorted({hour["start"] for hour in hours})
    assert [sum(hour[name] for hour in hours[1:]) for name in ("posted", "removed")] == [3, 1]
