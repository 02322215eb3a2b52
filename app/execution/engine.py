"""The entry point of every transport. It picks the fastest way to the correct response."""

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
from app.domain.events import Event
from app.execution import reference
from app.execution.contract import EventSource, MakeContext
from app.execution.documents import Documents, Operation
from app.execution.introspection import IntrospectionCache
from app.execution.metering import run_metered, run_until_revoked
from app.execution.persisted import PersistedQueries
from app.execution.plans import Plans
from app.execution.requests import Request
from app.execution.response_cache import CachedResponse, ResponseCache
from app.execution.results import Result, cause_of
from app.execution.schema_check import check_schema
from app.execution.steps import PlanRun
from app.execution.subscriber_groups import Sink, Subscriber, SubscriberGroup, new_rendered_events
from app.execution.templates import NeedsReference, Template, render
from app.services import Services
from app.store import viewer_state
from app.store.viewer_state import NO_VIEWER_STATE, Lookup, ViewerState
from app.telemetry import meters, traces


class Response(NamedTuple):
    """An encoded GraphQL response."""

    body: bytes
    # The cache entry that the body came from, if every anonymous reader gets this same body.
    cached: CachedResponse | None = None


class Engine:
    """Runs operations on the fast path where it can, and otherwise with the reference executor.

    The fast path is plans, the response cache and subscriber groups. It must give the same
    responses as the reference executor.
    """

    def __init__(
        self, schema: strawberry.Schema, services: Services, make_context: MakeContext
    ) -> None:
        self._schema = schema._schema
        check_schema(self._schema)
        self._services = services
        self._replicas = services.replicas
        self._fair_share = services.fair_share
        self._make_context = make_context
        self._use_fast_path = services.settings.fast_path
        self._documents = Documents(self._schema)
        self._plans = Plans(schema)
        self.request_from = PersistedQueries().request_from
        self._response_cache = ResponseCache(
            services.db, services.settings.page_cache_mb * 2**20, self._render
        )
        self._use_cache = services.settings.page_cache_mb > 0
        self._introspection = IntrospectionCache()
        self._groups: dict[object, SubscriberGroup] = {}
        self._rendered_events = new_rendered_events()
        # Transports call this to serve an anonymous reader without preparing an operation.
        self.cached_response = self._response_cache.get_nowait
        self.has_cached_response = self._response_cache.is_cached_or_refreshing
        self.knows_document = self._documents.knows

    async def prepare(self, request: Request, site: Site) -> Operation:
        """Parses and validates a request. Raises RequestError if it cannot run."""
        cached = self._response_cache.peek(site, request)
        return cached.operation if cached else await self._documents.prepare(request)

    async def execute(self, operation: Operation, caller: Caller) -> Response:
        """Runs a query or a mutation, and charges the caller's API key if there is one."""
        if not (key := caller.viewer and caller.viewer.key):
            return await self._execute(operation, caller)

        async def run() -> bytes:
            return (await self._execute(operation, caller)).body

        root_fields = self._plans.of(operation).root_fields
        return Response(await run_metered(self._services, key, operation.type, root_fields, run))

    async def _execute(self, operation: Operation, caller: Caller) -> Response:
        if self._use_fast_path and operation.type is OperationType.QUERY:
            plan = self._plans.of(operation)
            if plan.is_introspection:
                introspect = partial(self._execute_reference, operation, caller)
                return Response(await self._introspection.get(operation.request, introspect))
            is_per_caller = sees_all_hidden(caller.viewer) or plan.is_private
            use_cache = self._use_cache and not is_per_caller
            execute = self._execute_cached if use_cache else self._execute_uncached
            # A plan reports no errors, so the reference reruns the query to give each its path.
            with suppress(NeedsReference, Unavailable):
                return await execute(operation, caller)
        if self._use_fast_path and operation.type is OperationType.MUTATION:
            # A write that has begun is finished, even if its socket closes.
            return Response((await asyncio.shield(self._mutate(operation, caller))).encode())
        return Response((await self._execute_reference(operation, caller)).encode())

    async def _mutate(self, operation: Operation, caller: Caller) -> Result:
        """Runs a mutation. If the plan fails on its payload, the reference reuses the outcome."""
        plan, outcome = self._plans.of(operation), None
        if plan.write and plan.run:
            run = PlanRun(self._make_context(caller), operation.variables, slots=None)
            [outcome] = await plan.write(run, [None])
            try:
                [data] = await plan.run(run, [outcome])
                if not run.has_failed:
                    return Result(data)
            except TooCostly as error:
                return Result(None, [error])
            except Unavailable:
                pass
        return await self._execute_reference(operation, caller, outcome)

    async def _execute_reference(
        self, operation: Operation, caller: Caller, root: object = None
    ) -> Result:
        return await reference.execute(self._schema, operation, self._make_context(caller), root)

    async def _execute_uncached(self, operation: Operation, caller: Caller) -> Response:
        """Runs a query's plan for this caller alone, bypassing the response cache."""
        meters.counts["kept_pages", "own"] += 1
        template = await self._render(operation, caller)
        return Response(
            await template.fill(caller.viewer, await self._viewer_state(template, caller))
        )

    async def _execute_cached(self, operation: Operation, caller: Caller) -> Response:
        """Serves the cached response, with the caller's viewer fields filled in."""
        cached = await self._response_cache.get(caller.site, operation)
        if caller.viewer is None:
            return Response(cached.body, cached if cached.template.is_cacheable else None)
        state = await self._viewer_state(cached.template, caller)
        if state.has_overlay:
            return await self._execute_uncached(operation, caller)
        if state.has_written_since:
            # Viewers must see their own writes, so the usual lag is not allowed.
            cached = await self._response_cache.get(caller.site, operation, max_lag=0)
            state = await self._viewer_state(cached.template, caller)
        return Response(await cached.template.fill(caller.viewer, state))

    async def _render(
        self, operation: Operation, audience: Caller, root: object = None
    ) -> Template:
        return await render(
            self._plans.of(operation), operation, audience, self._make_context, root
        )

    async def _viewer_state(self, template: Template, caller: Caller) -> ViewerState:
        """Looks up what filling the template needs to know about the caller."""
        if caller.viewer is None or template.visible.is_empty:
            return NO_VIEWER_STATE
        return await self._replicas.batched(
            viewer_state.read, Lookup(caller.viewer.user.id, [template.visible])
        )

    async def subscribe(self, operation: Operation, caller: Caller, sink: Sink) -> None:
        """Sends a subscription's events to the sink, until cancelled or its key is revoked."""
        run = partial(self._subscribe, operation, caller, sink)
        key = caller.viewer and caller.viewer.key
        await (run_until_revoked(self._services, caller.site.id, key, run) if key else run())

    async def _subscribe(self, operation: Operation, caller: Caller, sink: Sink) -> None:
        source = await reference.event_source_of(
            self._schema, operation, self._make_context(caller)
        )
        if trace := traces.current.get():
            trace.count()
        if self._use_fast_path and isinstance(source, EventSource):
            await self._serve_in_group(operation, caller, source, sink)
        else:
            events = aiter(source) if isinstance(source, EventSource) else source
            async with aclosing(events):
                async for event in events:
                    await sink.send([await self._render_alone(operation, caller, event)])

    async def _serve_in_group(
        self, operation: Operation, caller: Caller, source: EventSource, sink: Sink
    ) -> None:
        """Joins the group of subscribers who get the same rendering, creating it if need be."""
        # Moderators see hidden comments. Everybody else shares the anonymous rendering.
        audience = caller if sees_all_hidden(caller.viewer) else Caller(caller.site, None)
        plan = self._plans.of(operation)
        variables = repr(
            [operation.variables.coerced.get(name, ...) for name in plan.variable_names]
        )
        key = (source.log_id, plan.fingerprint, variables, audience.viewer)
        payer = caller.rate_limit_key

        async def render_for_group(event: Event) -> Template:
            render = partial(self._render, operation, audience, source.wrap(event))
            # A rendering that several clients share is nobody's fault.
            if group and len(group.clients) == 1:
                return await self._fair_share.run(
                    next(iter(group.clients)), render, may_refuse=False
                )
            return await render()

        async with source.hub.follow(source.log_id) as stream:
            group = self._groups.get(key)
            if group is None:
                group = self._groups[key] = SubscriberGroup(
                    self._replicas,
                    self._rendered_events,
                    stream,
                    render_for_group,
                )
            subscriber = Subscriber(
                sink,
                caller.viewer,
                source.after or stream.head,
                lambda event: self._render_alone(operation, caller, source.wrap(event)),
            )
            group.clients[payer] += 1
            try:
                await group.serve(subscriber)
            finally:
                group.clients[payer] -= 1
                if not group.clients[payer]:
                    del group.clients[payer]
                if not group.clients:
                    self._groups.pop(key).close()

    async def _render_alone(self, operation: Operation, caller: Caller, event: object) -> bytes:
        """Renders an event for one subscriber with the reference, retrying while unavailable."""

        async def attempt() -> bytes:
            result = await self._execute_reference(operation, caller, event)
            for error in map(cause_of, result.errors):
                if isinstance(error, Unavailable):
                    raise error
            return result.encode()

        return await retry_until_available(
            partial(self._fair_share.run, caller.rate_limit_key, attempt, may_refuse=False)
        )
