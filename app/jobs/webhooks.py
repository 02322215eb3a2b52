"""Delivers webhooks. Each endpoint has a task of its own, so a dead one delays no other."""

import asyncio
import logging
import random
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus

from app.delivery import outbound, webhook
from app.domain.errors import Unavailable
from app.domain.ids import CommentId
from app.domain.integrations.records import Delivery, DeliveryStatus, Webhook
from app.services import Services
from app.store.comments import comments, threads
from app.store.integrations import webhooks
from app.store.integrations.webhooks import WebhookChanges

_AT_ONCE = 10
_SECONDS = 15
_LEASE = timedelta(minutes=1)
# After each failed attempt, in seconds. They add up to about three days.
_DELAYS = (5, 300, 1_800, 7_200, 18_000, 36_000, 50_400, 72_000, 86_400)

log = logging.getLogger(__name__)


class WebhookSender:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._db = services.db
        self.tasks: dict[int, asyncio.Task[None]] = {}

    async def dispatch(self) -> None:
        for id in await webhooks.with_work(self._db):
            if id not in self.tasks:
                self.tasks[id] = asyncio.create_task(self._serve(id))

    async def _serve(self, id: int) -> None:
        try:
            with suppress(Unavailable):
                while await self._deliver_some(id):
                    pass
        except Exception:
            log.exception("Could not deliver to webhook %d", id)
        finally:
            del self.tasks[id]

    async def _deliver_some(self, id: int) -> bool:
        """Returns whether any arrived. If none did, the endpoint rests until the next beat."""
        if not (found := await webhooks.active(self._db, id)):
            return False
        claimed = await webhooks.claim(self._db, id, _AT_ONCE, _LEASE)
        # One after another, so that a webhook takes no more of the pool than a reader does.
        bodies = [await self._payload(found[1], delivery) for delivery in claimed]
        sending = (self._post(found[0], *pair) for pair in zip(claimed, bodies, strict=True))
        failures = await asyncio.gather(*sending)
        for delivery, failure in zip(claimed, failures, strict=True):
            await self._record(found[0], delivery, failure)
        return None in failures

    async def _payload(self, slug: str, delivery: Delivery) -> bytes:
        ids = [CommentId(delivery.thread_id, number) for number in delivery.numbers]
        found = (await comments.with_threads(self._db, ids)).values() if ids else ()
        [stored] = (await threads.by_id(self._db, [delivery.thread_id])).values()
        if stored.merged_into:
            [stored] = (await threads.by_id(self._db, [stored.merged_into])).values()
        return webhook.payload(delivery, slug, stored, [comment for _, comment in found])

    async def _post(
        self, to: Webhook, delivery: Delivery, body: bytes
    ) -> outbound.Unreachable | None:
        headers = webhook.signed_headers(to.secret, delivery, body)
        try:
            await outbound.post(
                to.url, body, headers, self._services.settings.private_endpoints, _SECONDS
            )
        except outbound.Unreachable as failure:
            return failure
        return None

    async def _record(
        self, to: Webhook, delivery: Delivery, failure: outbound.Unreachable | None
    ) -> None:
        status, delay = DeliveryStatus.FAILED if failure else DeliveryStatus.DELIVERED, timedelta()
        if failure and failure.status == HTTPStatus.GONE:
            await webhooks.change(self._db, to.site_id, to.id, WebhookChanges(is_active=False))
        elif failure and delivery.attempts <= len(_DELAYS):
            status = DeliveryStatus.PENDING
            delay = timedelta(seconds=_DELAYS[delivery.attempts - 1] * random.uniform(0.8, 1.2))
        await webhooks.record_attempt(
            self._db, delivery.id, status, str(failure) if failure else None, delay
        )
