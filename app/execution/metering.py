"""Charges an API key for each operation, and ends its subscriptions once it is revoked."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial

import orjson
from graphql import OperationType

from app.database.pool import retry_until_available
from app.domain.errors import RateLimited, Unauthenticated
from app.domain.integrations.records import ApiKey
from app.execution.results import RequestError
from app.services import Services
from app.store.integrations import api_keys
from app.tasks import stop

# An operation costs base points for each root field, and more by the size of its response.
# Neither depends on whether the response was cached.
_BYTES_PER_POINT = 1024
_BASE_POINTS = {OperationType.QUERY: 1, OperationType.MUTATION: 10, OperationType.SUBSCRIPTION: 10}
_REVOCATION_POLL_SECONDS = 2


async def run_metered(
    services: Services,
    key: ApiKey,
    type: OperationType,
    root_fields: int,
    run: Callable[[], Awaitable[bytes]],
) -> bytes:
    """Runs an operation, charges the key, and adds the cost to the response's `extensions`.

    An operation may overdraw the key's budget. Later ones are then refused until it resets.
    """
    points = _BASE_POINTS[type] * root_fields
    usage = await services.rate_limits.charge(key, points)
    if usage.was_exhausted:
        body, points = _budget_error(usage.resets_in).body, 0
    else:
        body = await run()
        if size_points := len(body) // _BYTES_PER_POINT:
            usage, points = (
                await services.rate_limits.charge(key, size_points),
                points + size_points,
            )
    cost = {
        "points": points,
        "remaining": max(key.budget - usage.spent, 0),
        "budget": key.budget,
        "resetsIn": math.ceil(usage.resets_in),
    }
    return b'%b,"extensions":%b}' % (body[:-1], orjson.dumps({"cost": cost}))


async def run_until_revoked(
    services: Services, site_id: int, key: ApiKey, run: Callable[[], Coroutine[None, None, None]]
) -> None:
    """Charges the key for a subscription and runs it, polling for the key's revocation."""
    usage = await services.rate_limits.charge(key, _BASE_POINTS[OperationType.SUBSCRIPTION])
    if usage.was_exhausted:
        raise _budget_error(usage.resets_in)
    task = asyncio.create_task(run())
    try:
        while not (await asyncio.wait([task], timeout=_REVOCATION_POLL_SECONDS))[0]:
            stored = await retry_until_available(
                partial(api_keys.by_id, services.db, site_id, key.id)
            )
            if not stored or stored.revoked_at:
                raise RequestError([Unauthenticated("This API key has been revoked.")])
        task.result()
    finally:
        await stop(task)


def _budget_error(seconds: float) -> RequestError:
    return RequestError([RateLimited(seconds, "This key's budget is used up")])
