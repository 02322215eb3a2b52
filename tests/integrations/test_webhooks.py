"""Webhook deliveries: signatures, retries and private addresses."""

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.api import eventually, refusal
from tests.support.receiver import Receiver
from tests.support.sites import HELD, Site

LOG = "{ webhooks { isActive deliveries { nodes { id status attempts problem nextAttemptAt } } } }"


@pytest.fixture
async def webhook_site(own_database):
    """A site whose server may call loopback, and its database."""
    async with own_database(private_endpoints="on") as (api, sql):
        yield await Site.create(api, sql), sql


async def add_webhook(site, receiver, **input):
    made = await site.admin.mutate(
        "createWebhook", "secret webhook { id }", url=receiver.url, **input
    )
    return Webhook(made["secret"]), made["webhook"]["id"]


async def received(receiver, verifier, count):
    async def check():
        assert len(receiver.requests) == count

    await eventually(check, seconds=30)
    return [verifier.verify(body, headers) for headers, body in receiver.requests]


async def logged(site, status, attempts):
    """Waits until the latest delivery has this status and number of attempts, and returns it."""

    async def check():
        nodes = (await site.admin(LOG))["webhooks"][0]["deliveries"]["nodes"]
        assert nodes
        latest = nodes[0]
        assert (latest["status"], latest["attempts"]) == (status, attempts)
        assert bool(latest["problem"]) == (status != "DELIVERED")
        return latest

    return await eventually(check, seconds=30)


async def test_public_events_arrive_signed_and_a_dead_endpoint_delays_nothing(
    webhook_site, receiver, key
):
    site, _ = webhook_site
    with Receiver() as dead:
        dead.is_responding.clear()
        other, _ = await add_webhook(site, dead)
        verifier, _ = await add_webhook(site, receiver)
        user = site.user("ann")
        await user.post(key, HELD)
        comment = await user.post(key, "héllo")
        await site.user().vote(comment)
        [message] = await received(receiver, verifier, 1)
        [sent] = message["data"]["comments"]
        assert (message["type"], message["data"]["thread"]["key"]) == ("comment.added", key)
        assert (sent["id"], sent["body"], sent["author"]["name"]) == (comment["id"], "héllo", "ann")
        with pytest.raises(WebhookVerificationError):
            other.verify(*reversed(receiver.requests[0]))

        await site.moderator.update_thread(key, title="New")
        assert (await received(receiver, verifier, 2))[1]["type"] == "thread.changed"
        waiting = (await site.admin(LOG))["webhooks"][0]["deliveries"]["nodes"]
        assert {delivery["status"] for delivery in waiting} == {"PENDING"}


@pytest.mark.slow
async def test_retries_keep_their_id_carry_no_hidden_text_and_end(webhook_site, receiver, key):
    site, sql = webhook_site
    verifier, id = await add_webhook(site, receiver, events=["COMMENT_ADDED"])
    await sql.execute(
        "ALTER TABLE deliveries ALTER attempts SET DEFAULT 8"
    )  # Only the last two attempts are left.
    receiver.responses += [(500, {}), (302, {})]
    comment = await site.user().post(key, "secret")
    assert (await logged(site, "PENDING", 9))["problem"] == "it answered with status 500"
    await site.decide(comment, "REMOVE")
    assert await sql.fetchval("SELECT due_at - now() > interval '12 hours' FROM deliveries")
    await sql.execute("UPDATE deliveries SET due_at = now()")
    failed = await logged(site, "FAILED", 10)
    await site.admin.mutate("redeliver", "__typename", deliveryId=failed["id"])
    await logged(site, "DELIVERED", 1)

    messages = await received(receiver, verifier, 3)
    assert [message["data"]["comments"][0]["body"] for message in messages] == [
        "secret",
        None,
        None,
    ]
    assert len({headers["webhook-id"] for headers, _ in receiver.requests}) == 1

    receiver.responses.append((410, {}))
    await site.user().post(key)
    await logged(site, "FAILED", 9)
    assert not (await site.admin(LOG))["webhooks"][0]["isActive"]
    await site.admin.mutate("updateWebhook", "__typename", webhookId=id, isActive=True)
    await site.user().post(key)
    await received(receiver, verifier, 5)
    await site.admin.mutate("deleteWebhook", "__typename", webhookId=id)
    assert (await site.admin(LOG))["webhooks"] == []


async def test_nothing_goes_to_a_private_address_unless_the_operator_allows_it(
    site, sql, receiver, key
):
    error = await refusal(add_webhook(site, receiver))
    assert (error.field, "private" in error.message) == ("url", True)
    await site.add_webhook_unchecked(receiver.url)
    await site.user().post(key)

    async def was_refused():
        assert "private" in str(await site.admin(LOG))

    await eventually(was_refused)
    assert receiver.requests == []
    await sql.execute("DELETE FROM webhooks WHERE url = $1", receiver.url)
