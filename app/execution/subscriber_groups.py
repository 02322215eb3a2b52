"""Subscribers to one event log with one document share each event's rendering and a send loop."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextvars import Context
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from cachetools import TTLCache

from app.database.pool import retry_until_available
from app.database.replicas import Replicas
from app.domain.accounts.identity import Viewer
from app.domain.events import Event, LogPosition, with_counts_merged
from app.execution.templates import NeedsReference, Template
from app.realtime.stream import Stream
from app.single_flight import SingleFlight
from app.store import viewer_state
from app.store.viewer_state import NO_VIEWER_STATE, Lookup, ViewerState
from app.telemetry import meters

_MAX_BATCH_EVENTS = 20
_BATCH_BYTES = 256 * 1024
# The broadcast loop yields to the process's other tasks after this many subscribers.
_SUBSCRIBERS_PER_YIELD = 250
_CACHE_BYTES = 32 * 2**20
_CACHE_SECONDS = 5

# A cache of recently rendered events, for subscribers who are catching up. All groups share one.
RenderedEvents = TTLCache[object, Template]

log = logging.getLogger(__name__)


def new_rendered_events() -> RenderedEvents:
    return TTLCache(_CACHE_BYTES, _CACHE_SECONDS, getsizeof=lambda template: template.size)


class Sink(Protocol):
    """Where a transport takes one subscription's responses. Those of one call go out together."""

    def offer(self, bodies: Sequence[bytes]) -> bool:
        """Writes the bodies if the connection has room for them, and returns whether it had."""

    async def send(self, bodies: Sequence[bytes]) -> None:
        """Writes the bodies, and waits until the connection has room again."""


@dataclass(eq=False, slots=True)
class Subscriber:
    """One subscription in a group."""

    sink: Sink
    viewer: Viewer | None
    # The position of the last event that was sent.
    position: LogPosition
    # Renders an event for this subscriber alone, with the reference executor.
    render_alone: Callable[[Event], Awaitable[bytes]]


class SubscriberGroup:
    """Sends a log's events to the subscribers who share a rendering.

    One broadcast loop serves all who are up to date, and never waits for a connection. A subscriber
    who is behind, is slow or needs a rendering of their own is served by their own task, in
    `serve`, and rejoins the loop on catching up.
    """

    def __init__(
        self,
        replicas: Replicas,
        cache: RenderedEvents,
        stream: Stream,
        render: Callable[[Event], Awaitable[Template]],
    ) -> None:
        self._replicas = replicas
        self._stream = stream
        self._render = render
        self._position = stream.head
        # The broadcast loop's subscribers, each with the future that wakes their own task.
        self._up_to_date: dict[Subscriber, asyncio.Future[None]] = {}
        self._renderings = SingleFlight[object, Template]()
        self._cache = cache
        # Tells this group's entries from other groups' in the shared cache.
        self._cache_token = object()
        # How many subscribers each client has here, by `Caller.rate_limit_key`.
        self.clients: Counter[str] = Counter()
        # An empty context keeps the first subscriber's request id out of the loop's logs.
        self._broadcast_task = asyncio.create_task(self._broadcast(), context=Context())

    def close(self) -> None:
        self._broadcast_task.cancel()

    async def serve(self, subscriber: Subscriber) -> None:
        """Serves a subscriber until cancelled. It sleeps while the broadcast loop has them."""
        while True:
            if subscriber.position == self._position:
                self._up_to_date[subscriber] = asyncio.get_running_loop().create_future()
                try:
                    await self._up_to_date[subscriber]
                finally:
                    self._up_to_date.pop(subscriber, None)
                # An empty send waits until the connection has room again.
                await subscriber.sink.send([])
            await self._catch_up(subscriber)

    async def _catch_up(self, subscriber: Subscriber) -> None:
        """Sends one subscriber their next events, from shared templates where possible."""
        events = await self._events_after(subscriber.position)
        try:
            batch = await self._render_batch(events)
            state = await self._viewer_state(subscriber, batch.values())
            if not state.has_overlay:
                bodies = [
                    await template.fill(subscriber.viewer, state) for template in batch.values()
                ]
                subscriber.position = list(batch)[-1].position
                await subscriber.sink.send(bodies)
                return
        except NeedsReference:
            pass
        for event in events:
            await subscriber.sink.send([await subscriber.render_alone(event)])
            subscriber.position = event.position

    async def _viewer_state(
        self, subscriber: Subscriber, templates: Iterable[Template]
    ) -> ViewerState:
        if not subscriber.viewer:
            return NO_VIEWER_STATE
        lookup = Lookup(subscriber.viewer.user.id, [template.visible for template in templates])
        return await retry_until_available(
            partial(self._replicas.batched, viewer_state.read, lookup)
        )

    async def _broadcast(self) -> None:
        """Renders new events, and sends them to every subscriber who is up to date."""
        while True:
            subscribers: list[Subscriber] = []
            try:
                events = await self._events_after(self._position)
                # Whoever joins from here on has these events already.
                start, self._position = self._position, events[-1].position
                subscribers = list(self._up_to_date)
                while events and subscribers:
                    batch = await self._render_batch(events)
                    await self._send_to_all(subscribers, start, batch)
                    meters.note_sent(events[0])
                    start, events = list(batch)[-1].position, events[len(batch) :]
            except NeedsReference:
                pass
            except Exception:
                log.exception("Could not send an event to its group")
                self._position, subscribers = self._stream.head, list(self._up_to_date)
            # Subscribers who did not get every event catch up in their own tasks.
            for subscriber in subscribers:
                if subscriber.position != self._position:
                    self._detach(subscriber)

    async def _render_batch(self, events: list[Event]) -> dict[Event, Template]:
        """Renders the first events, stopping once they fill one write."""
        batch: dict[Event, Template] = {}
        for event in events:
            batch[event] = await self._template(event)
            if sum(template.length for template in batch.values()) > _BATCH_BYTES:
                break
        return batch

    async def _send_to_all(
        self, subscribers: list[Subscriber], start: LogPosition, batch: dict[Event, Template]
    ) -> None:
        """Offers a batch to the subscribers at `start`, and detaches any who cannot take it."""
        position, templates = list(batch)[-1].position, list(batch.values())
        anonymous_bodies = [await template.fill(None, NO_VIEWER_STATE) for template in templates]
        states = await self._viewer_states(subscribers, templates)
        for count, subscriber in enumerate(subscribers, start=1):
            if subscriber.position != start or subscriber not in self._up_to_date:
                continue
            bodies = anonymous_bodies
            if viewer := subscriber.viewer:
                state = states[viewer.user.id]
                if state.has_overlay:
                    self._detach(subscriber)
                    continue
                bodies = [await template.fill(viewer, state) for template in templates]
            if subscriber.sink.offer(bodies):
                subscriber.position = position
            else:
                self._detach(subscriber)
            if count % _SUBSCRIBERS_PER_YIELD == 0:
                await asyncio.sleep(0)

    async def _viewer_states(
        self, subscribers: list[Subscriber], templates: list[Template]
    ) -> dict[int, ViewerState]:
        """Reads the states of all signed-in subscribers in one lookup, by user id."""
        visible = [template.visible for template in templates]
        user_ids = {subscriber.viewer.user.id for subscriber in subscribers if subscriber.viewer}
        lookups = [Lookup(user_id, visible) for user_id in user_ids]
        states = await retry_until_available(
            lambda: viewer_state.read(self._replicas.reader(), lookups)
        )
        return dict(zip(user_ids, states, strict=True))

    def _detach(self, subscriber: Subscriber) -> None:
        """Takes a subscriber out of the broadcast loop, and wakes their own task."""
        if (wake := self._up_to_date.pop(subscriber, None)) and not wake.done():
            wake.set_result(None)

    async def _events_after(self, position: LogPosition) -> list[Event]:
        """Waits for the next events, and returns at most one batch of them."""
        events = await retry_until_available(partial(self._stream.events_after, position))
        return with_counts_merged(events)[:_MAX_BATCH_EVENTS]

    async def _template(self, event: Event) -> Template:
        """Returns the event's template, from the cache or from one shared rendering."""
        # The log's head is in the key, so that a template never shows what was removed since.
        key = (self._cache_token, event, self._stream.head)
        if template := self._cache.get(key):
            return template
        return await self._renderings.join(key, partial(self._render_and_cache, key, event))

    async def _render_and_cache(self, key: object, event: Event) -> Template:
        template = await retry_until_available(partial(self._render, event))
        log.debug("Rendered an event of %d bytes", template.length)
        if template.size <= self._cache.maxsize:
            self._cache[key] = template
        return template
