"""The one way in for every transport. Takes the quickest path that gives the reference's answer."""

import asyncio
from contextlib import aclosing, suppress
from functools import partial
from typing import NamedTuple

import strawberry
from graphql import OperationType

from app.database.pool import retry_until_available
from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import Site
from app.domain.comments.visibility import sees_all_hidden
from app.domain.errors import TooCostly, Unavailable
from app.execution import reference
from app.execution.contract import EventSource, MakeContext
from app.execution.documents import Documents, Operation
from app.execution.groups import Sink, Subscriber, SubscriberGroup, new_rendered_events
from app.execution.metering import metered, until_revoked
from app.execution.persisted import PersistedQueries
from app.execution.plans import Plans
from app.execution.requests import Request
from app.execution.response_cache import CachedResponse, ResponseCache
from app.execution.results import Result, cause_of
from app.execution.schema_check import check_schema
from app.execution.steps import Run
from app.execution.templates import NeedsReference, Template, render
from app.services import Services
from app.store import viewer_state
from app.store.viewer_state import NO_VIEWER_STATE, Lookup, ViewerState
from app.telemetry import meters, traces


class Response(NamedTuple):
    body: bytes
    # Set if every anonymous reader gets this same answer.
    page: CachedResponse | None = None


class Engine:
    def __init__(
        self, schema: strawberry.Schema, services: Services, make_context: MakeContext
    ) -> None:
        self._schema = schema._schema
        check_schema(self._schema)
        self._services = services
        self._replicas = services.replicas
        self._make_context = make_context
        self._is_fast = services.settings.fast_path
        self._documents = Documents(self._schema)
        self._plans = Plans(schema)
        self.request_from = PersistedQueries().request_from
        self._pages = ResponseCache(
            services.db, services.settings.page_cache_mb * 2**20, self._render
        )
        self._keeps_pages = services.settings.page_cache_mb > 0
        self._groups: dict[object, SubscriberGroup] = {}
        self._shelf = new_rendered_events()
        # For an anonymous reader: the answer, if there is one that needs no waiting.
        self.cached_response = self._pages.take
        self.has_cached_response = self._pages.is_at_hand
        self.knows_document = self._documents.knows

    async def prepare(self, request: Request, site: Site) -> Operation:
        """Raises Refusal for a request that cannot run."""
        page = self._pages.peek(site, request)
        return page.operation if page else await self._documents.prepare(request)

    async def execute(self, operation: Operation, caller: Caller) -> Response:
        if not (key := caller.viewer and caller.viewer.key):
            return await self._execute(operation, caller)

        async def run() -> bytes:
            return (await self._execute(operation, caller)).body

        fields = self._plans.of(operation).root_fields
        return Response(await metered(self._services, key, operation.type, fields, run))

    async def _execute(self, operation: Operation, caller: Caller) -> Response:
        if self._is_fast and operation.type is OperationType.QUERY:
            is_own = sees_all_hidden(caller.viewer) or self._plans.of(operation).is_private
            is_shared = self._keeps_pages and not is_own
            answer = self._from_kept_page if is_shared else self._afresh
            # The reference puts each error in its place.
            with suppress(NeedsReference, Unavailable):
                return await answer(operation, caller)
        if self._is_fast and operation.type is OperationType.MUTATION:
            # A write that has begun is finished, even if its socket closes.
            return Response((await asyncio.shield(self._mutate(operation, caller))).encode())
        return Response((await self._by_reference(operation, caller)).encode())

    async def _mutate(self, operation: Operation, caller: Caller) -> Result:
        plan, outcome = self._plans.of(operation), None
        if plan.write and plan.run:
            run = Run(self._make_context(caller), operation.variables, slots=None)
            [outcome] = await plan.write(run, [None])
            try:
                [data] = await plan.run(run, [outcome])
                if not run.has_failed:
                    return Result(data)
            except TooCostly as overrun:
                return Result(None, [overrun])
            except Unavailable:
                pass
        return await self._by_reference(operation, caller, outcome)

    async def _by_reference(
        self, operation: Operation, caller: Caller, root: object = None
    ) -> Result:
        return await reference.execute(self._schema, operation, self._make_context(caller), root)

    async def _afresh(self, operation: Operation, caller: Caller) -> Response:
        meters.counts["kept_pages", "own"] += 1
        template = await self._render(operation, caller)
        return Response(
            await template.fill(caller.viewer, await self._viewer_state(template, caller))
        )

    async def _from_kept_page(self, operation: Operation, caller: Caller) -> Response:
        page = await self._pages.get(caller.site, operation)
        if caller.viewer is None:
            return Response(page.body, page if page.template.is_cacheable else None)
        state = await self._viewer_state(page.template, caller)
        if state.has_overlay:
            return await self._afresh(operation, caller)
        if state.has_written_since:
            page = await self._pages.get(caller.site, operation, lag=0)
            state = await self._viewer_state(page.template, caller)
        return Response(await page.template.fill(caller.viewer, state))

    async def _render(
        self, operation: Operation, audience: Caller, root: object = None
    ) -> Template:
        return await render(
            self._plans.of(operation), operation, audience, self._make_context, root
        )

    async def _viewer_state(self, template: Template, caller: Caller) -> ViewerState:
        if caller.viewer is None or template.visible.is_empty:
            return NO_VIEWER_STATE
        return await self._replicas.batched(
            viewer_state.read, Lookup(caller.viewer.user.id, [template.visible])
        )

    async def subscribe(self, operation: Operation, caller: Caller, sink: Sink) -> None:
        """Sends events until it is cancelled."""
        run = partial(self._subscribe, operation, caller, sink)
        key = caller.viewer and caller.viewer.key
        await (until_revoked(self._services, caller.site.id, key, run) if key else run())

    async def _subscribe(self, operation: Operation, caller: Caller, sink: Sink) -> None:
        feed = await reference.event_source_of(self._schema, operation, self._make_context(caller))
        if trace := traces.current.get():
            trace.count()
        if self._is_fast and isinstance(feed, EventSource):
            await self._serve_in_group(operation, caller, feed, sink)
        else:
            async with aclosing(aiter(feed) if isinstance(feed, EventSource) else feed) as events:
                async for event in events:
                    await sink.send([await self._render_alone(operation, caller, event)])

    async def _serve_in_group(
        self, operation: Operation, caller: Caller, feed: EventSource, sink: Sink
    ) -> None:
        audience = caller if sees_all_hidden(caller.viewer) else Caller(caller.site, None)
        plan = self._plans.of(operation)
        variables = repr([operation.variables.coerced.get(name, ...) for name in plan.variables])
        key = (feed.key, plan.shape, variables, audience.viewer)
        async with feed.hub.follow(feed.key) as stream:
            group = self._groups.get(key)
            if group is None:
                group = self._groups[key] = SubscriberGroup(
                    self._replicas,
                    self._shelf,
                    stream,
                    lambda event: self._render(operation, audience, feed.show(event)),
                )
            member = Subscriber(
                sink,
                caller.viewer,
                feed.after or stream.head,
                lambda event: self._render_alone(operation, caller, feed.show(event)),
            )
            group.size += 1
            try:
                await group.serve(member)
            finally:
                group.size -= 1
                if not group.size:
                    self._groups.pop(key).close()

    async def _render_alone(self, operation: Operation, caller: Caller, event: object) -> bytes:
        async def attempt() -> bytes:
            result = await self._by_reference(operation, caller, event)
            for error in map(cause_of, result.errors):
                if isinstance(error, Unavailable):
                    raise error
            return result.encode()

        return await retry_until_available(attempt)
