"""Subscribers to one thread with one document share a rendering of each event, and a send loop."""

import asyncio
import logging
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

_EVENTS_AT_ONCE = 20
_BYTES_AT_ONCE = 256 * 1024
# After so many sockets, the process turns to its other work.
_MEMBERS_AT_ONCE = 250
_CACHE_BYTES = 32 * 2**20
_KEPT_SECONDS = 5

# Events rendered lately, for members who are catching up. All groups share one.
RenderedEvents = TTLCache[object, Template]

log = logging.getLogger(__name__)


def new_rendered_events() -> RenderedEvents:
    return TTLCache(_CACHE_BYTES, _KEPT_SECONDS, getsizeof=lambda template: template.size)


class Sink(Protocol):
    """One subscription's way to its reader. Bodies given together go out together."""

    def offer(self, bodies: Sequence[bytes]) -> bool:
        """Writes them if there is room, and says whether there was."""

    async def send(self, bodies: Sequence[bytes]) -> None:
        """Writes, and waits until there is room again."""


@dataclass(eq=False, slots=True)
class Subscriber:
    sink: Sink
    viewer: Viewer | None
    position: LogPosition
    # Renders an event for this member alone, with the reference executor.
    render_alone: Callable[[Event], Awaitable[bytes]]


class SubscriberGroup:
    """Members who are up to date are served by one loop. The others catch up in their own tasks."""

    def __init__(
        self,
        replicas: Replicas,
        shelf: RenderedEvents,
        stream: Stream,
        render: Callable[[Event], Awaitable[Template]],
    ) -> None:
        self._replicas = replicas
        self._stream = stream
        self._render = render
        self._position = stream.head
        # Each with the future that wakes its own task when it falls behind.
        self._in_step: dict[Subscriber, asyncio.Future[None]] = {}
        self._rendering = SingleFlight[object, Template]()
        self._shelf = shelf
        self._mark = object()
        self.size = 0
        # Without the request id of whoever came first.
        self._loop = asyncio.create_task(self._lead(), context=Context())

    def close(self) -> None:
        self._loop.cancel()

    async def serve(self, member: Subscriber) -> None:
        """Until cancelled."""
        while True:
            if member.position == self._position:
                self._in_step[member] = asyncio.get_running_loop().create_future()
                try:
                    await self._in_step[member]
                finally:
                    self._in_step.pop(member, None)
                await member.sink.send([])
            await self._catch_up(member)

    async def _catch_up(self, member: Subscriber) -> None:
        events = await self._events_after(member.position)
        try:
            burst = await self._burst(events)
            state = await self._viewer_state(member, burst.values())
            if not state.has_overlay:
                bodies = [await each.fill(member.viewer, state) for each in burst.values()]
                member.position = list(burst)[-1].position
                await member.sink.send(bodies)
                return
        except NeedsReference:
            pass
        for event in events:
            await member.sink.send([await member.render_alone(event)])
            member.position = event.position

    async def _viewer_state(self, member: Subscriber, templates: Iterable[Template]) -> ViewerState:
        if not member.viewer:
            return NO_VIEWER_STATE
        asking = Lookup(member.viewer.user.id, [template.visible for template in templates])
        return await retry_until_available(
            partial(self._replicas.batched, viewer_state.read, asking)
        )

    async def _lead(self) -> None:
        while True:
            members: list[Subscriber] = []
            try:
                events = await self._events_after(self._position)
                # Whoever joins from here on has these events already.
                start, self._position = self._position, events[-1].position
                members = list(self._in_step)
                while events and members:
                    burst = await self._burst(events)
                    await self._send_to_all(members, start, burst)
                    meters.note_sent(events[0])
                    start, events = list(burst)[-1].position, events[len(burst) :]
            except NeedsReference:
                pass
            except Exception:
                log.exception("Could not send an event to its group")
                self._position, members = self._stream.head, list(self._in_step)
            # Those who did not get everything go on by themselves.
            for member in members:
                if member.position != self._position:
                    self._release(member)

    async def _burst(self, events: list[Event]) -> dict[Event, Template]:
        """As many of the first as go out in one write."""
        burst: dict[Event, Template] = {}
        for event in events:
            burst[event] = await self._template(event)
            if sum(template.length for template in burst.values()) > _BYTES_AT_ONCE:
                break
        return burst

    async def _send_to_all(
        self, members: list[Subscriber], start: LogPosition, burst: dict[Event, Template]
    ) -> None:
        position, templates = list(burst)[-1].position, list(burst.values())
        for_public = [await template.fill(None, NO_VIEWER_STATE) for template in templates]
        found = await self._viewer_states(members, templates)
        for count, member in enumerate(members, start=1):
            if member.position != start or member not in self._in_step:
                continue
            bodies = for_public
            if viewer := member.viewer:
                state = found[viewer.user.id]
                if state.has_overlay:
                    self._release(member)
                    continue
                bodies = [await template.fill(viewer, state) for template in templates]
            if member.sink.offer(bodies):
                member.position = position
            else:
                self._release(member)
            if count % _MEMBERS_AT_ONCE == 0:
                await asyncio.sleep(0)

    async def _viewer_states(
        self, members: list[Subscriber], templates: list[Template]
    ) -> dict[int, ViewerState]:
        visible = [template.visible for template in templates]
        users = {member.viewer.user.id for member in members if member.viewer}
        asking = [Lookup(user_id, visible) for user_id in users]
        found = await retry_until_available(
            lambda: viewer_state.read(self._replicas.reader(), asking)
        )
        return dict(zip(users, found, strict=True))

    def _release(self, member: Subscriber) -> None:
        if (wake := self._in_step.pop(member, None)) and not wake.done():
            wake.set_result(None)

    async def _events_after(self, position: LogPosition) -> list[Event]:
        events = await retry_until_available(partial(self._stream.events_after, position))
        return with_counts_merged(events)[:_EVENTS_AT_ONCE]

    async def _template(self, event: Event) -> Template:
        # Shared only while the head stands still, so that it never shows what was removed since.
        key = (self._mark, event, self._stream.head)
        if template := self._shelf.get(key):
            return template
        return await self._rendering.join(key, partial(self._render_and_shelve, key, event))

    async def _render_and_shelve(self, key: object, event: Event) -> Template:
        template = await retry_until_available(partial(self._render, event))
        log.debug("Rendered an event of %d bytes", template.length)
        if template.size <= self._shelf.maxsize:
            self._shelf[key] = template
        return template
