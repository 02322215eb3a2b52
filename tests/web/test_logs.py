"""Request ids, and logs that report faults but nothing private."""

import asyncio
import json
import uuid

import pytest

from tests.support.api import Api, eventually, refusal, unique
from tests.support.databases import citus_nodes
from tests.support.live import open_socket
from tests.support.processes import SECRET
from tests.support.sites import Site

POST = """mutation($key: String!, $body: String!) {
  postComment(input: {threadKey: $key, body: $body}) { comment { id } }
}"""


@pytest.mark.parametrize("path", ["/graphql?query={__typename}", "/healthz", "/sites/no/graphql"])
async def test_a_response_has_the_id_that_was_offered_or_a_new_one(api, http, path):
    async def id_for(offered):
        response = await http.get(api.server.base_url + path, headers={"x-request-id": offered})
        [id] = response.headers.get_list("x-request-id")
        return id

    assert await id_for("from-the.proxy_1") == "from-the.proxy_1"
    malformed = ["", "two words", 'a"b', "x" * 65]
    made = {await id_for(offered) for offered in malformed}
    assert len(made - set(malformed)) == len(malformed)


@pytest.mark.parametrize("format", ["json", "plain"])
@pytest.mark.slow
async def test_faults_are_found_by_id_and_nothing_private_is_logged(
    own_database, stores, http, receiver, key, format
):
    text, email, link = unique("text"), f"{unique('ann')}@example.com", str(uuid.uuid4())
    hook, stray = unique("hook"), unique("stray")
    settings = {"log_format": format, "log_level": "debug", "private_endpoints": "on"}
    async with own_database(**settings) as (api, sql):
        site, server = await Site.create(api, sql), api.server
        user, partner = site.user(email=email), await site.partner("READ")
        made = await site.admin.mutate("createWebhook", "secret", url=f"{receiver.url}?{hook}")
        await user.post(key, text)
        await partner.thread(key)
        await refusal(user(f'{{ thread(key: "{text}") {{ {text} }} }}'))
        await http.get(api.url, params={"query": f'{{ thread(key: "{text}") {{ id }} }}'})
        await http.post(f"{server.base_url}/unsubscribe/{link}")
        await http.get(f"{server.base_url}/{stray}")
        await http.get(f"{server.base_url}/sites/{stray}/graphql")

        async def was_delivered():
            assert receiver.requests

        await eventually(was_delivered, seconds=30)

        # PostgreSQL quotes the row in its DETAIL, and then the value in the message itself.
        await sql.execute("ALTER TABLE comments ADD CONSTRAINT broken CHECK (false) NOT VALID")
        user.headers["x-request-id"] = "over-http"
        error = await refusal(user.post(key, f"{text} again"))
        assert error.extensions == {"code": "INTERNAL", "requestId": "over-http"}
        await sql.execute("ALTER TABLE comments ADD CONSTRAINT a CHECK (body::int > 0) NOT VALID")
        with_query = Api(http, f"{user.url}?token={user.bearer}", user.bearer)
        async with open_socket(with_query) as socket:
            request = {"query": POST, "variables": {"key": key, "body": f"{text} once more"}}
            await socket.send("subscribe", id="1", payload=request)
            [error] = (await socket.receive())["payload"]["errors"]
            on_socket = error["extensions"]["requestId"]
            assert on_socket == socket.connection.response.headers["x-request-id"] + ".1"

        await asyncio.to_thread(server.stop)
        log = server.log
        server.forget_log()

    private = [text, email, link, hook, stray, SECRET, user.bearer, partner.bearer, made["secret"]]
    assert [each for each in private if each in log] == []
    # Citus passes on a worker's code, but not the names.
    names = "" if await citus_nodes(stores["database_url"]) else " comments broken"
    assert f"CheckViolationError: SQLSTATE 23514{names}" in log
    assert "POST /unsubscribe/{secret:uuid} 200 other ok" in log
    if format == "plain":
        assert "ERROR [over-http] An operation failed unexpectedly\nTraceback" in log
        assert f"ERROR [{on_socket}] An operation failed" in log
        return
    lines = [json.loads(line) for line in log.splitlines()]
    for id, fault in (("over-http", "CheckViolation"), (on_socket, "InvalidTextRepresentation")):
        failure, request = [line for line in lines if line.get("request_id") == id]
        assert (failure["level"], fault in failure["exception"]) == ("error", True)
        assert (request["kind"], request["outcome"]) == ("mutation", "internal")
        assert request["route"] == f"/sites/{site.slug}/graphql"
