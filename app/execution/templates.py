"""Renders a response once, as bytes with a slot for each viewer field, and fills it per viewer."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from functools import cached_property
from sys import getsizeof
from typing import NamedTuple

import orjson

from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import Site, Viewer
from app.domain.errors import TooCostly
from app.execution.contract import MakeContext, ShowsComment
from app.execution.documents import Operation
from app.execution.plans import Plan
from app.execution.results import Result
from app.execution.steps import SLOT_DELIMITER, FactSlot, PlanRun, Step
from app.store.viewer_state import AnyFact, ViewerState, Visible

# The memory of a thread or of an object with slots, apart from its text, and that of each slot.
_BYTES_PER_OBJECT = 1_500
_BYTES_PER_SLOT = 400


class NeedsReference(Exception):
    """The operation has field errors or no plan, so only the reference executor can respond."""


class _SlotIndex(NamedTuple):
    """The indexes of a template's slots in its parts, by what makes them differ between viewers."""

    # The fields that show a viewer fact, by field and then by the fact's key.
    by_fact: dict[FactSlot, dict[Hashable, list[int]]]
    # The other viewer fields of comments, by the id of the comment's author.
    by_author: dict[int, list[int]]
    # The viewer fields of all other objects, which are resolved for each viewer.
    per_viewer: list[int]


async def render(
    plan: Plan,
    operation: Operation,
    audience: Caller,
    make_context: MakeContext,
    root: object = None,
) -> "Template":
    """Runs a plan for `audience`: the public, or one caller who gets a rendering of their own.

    Raises NeedsReference. An overrun of the budget gives a template that holds only the error.
    """
    if plan.run is None:
        raise NeedsReference
    run = PlanRun(make_context(audience), operation.variables)
    try:
        [data] = await plan.run(run, [root])
    except TooCostly as error:
        template = Template(plan, Result(None, [error]).encode(), run, audience.site, make_context)
        template.is_cacheable = False
        return template
    if run.has_failed:
        raise NeedsReference
    return Template(plan, Result(data).encode(), run, audience.site, make_context)


class Template:
    """An encoded response whose viewer fields are still to be filled in."""

    def __init__(
        self, plan: Plan, delimited: bytes, run: PlanRun, site: Site, make_context: MakeContext
    ) -> None:
        self.plan = plan
        self._site = site
        self._make_context = make_context
        self._variables = run.variables
        self.threads = tuple(run.context.threads_read)
        self.is_cacheable = run.context.is_cacheable and bool(self.threads)
        self.length = len(delimited)

        # Parts alternate: JSON text at even indexes, and a slot's number at odd ones.
        self._parts = delimited.split(SLOT_DELIMITER)
        run_slots = run.slots or []
        self._slots = {
            index: run_slots[int(self._parts[index])] for index in range(1, len(self._parts), 2)
        }
        # Both caches are keyed by `Viewer.as_non_author`, with None for anonymous readers.
        self._shared_parts: dict[Viewer | None, list[bytes]] = {}
        self._shared_bodies: dict[Viewer | None, bytes] = {}

    @cached_property
    def size(self) -> int:
        """An estimate, in bytes, of the most memory that the template will come to hold."""
        sources = {id(source): source for _, source in self._slots.values()}.values()
        comments = (source.record for source in sources if isinstance(source, ShowsComment))
        text = sum(getsizeof(comment.body) + getsizeof(comment.body_html) for comment in comments)
        keys = sum(4 * getsizeof(thread.key) for thread in self.threads)
        objects = _BYTES_PER_OBJECT * (len(sources) + len(self.threads))
        slots = _BYTES_PER_SLOT * len(self._slots)
        # The JSON is held as parts, joined for anonymous and for signed-in readers, and gzipped.
        return 4 * self.length + text + keys + objects + slots

    @cached_property
    def _slot_index(self) -> _SlotIndex:
        slots = _SlotIndex(defaultdict(lambda: defaultdict(list)), defaultdict(list), [])
        for index, (step, source) in self._slots.items():
            if slot := step.fact_slot:
                if (key := slot.source.key_of(source)) is not None:
                    slots.by_fact[slot][key].append(index)
            elif not isinstance(source, ShowsComment):
                slots.per_viewer.append(index)
            elif author := source.record.author:
                slots.by_author[author.id].append(index)
        return slots

    @cached_property
    def visible(self) -> Visible:
        """The threads and fact keys for which to look up a viewer's state before `fill`."""
        keys: dict[AnyFact, set[Hashable]] = defaultdict(set)
        for slot, indexes in self._slot_index.by_fact.items():
            keys[slot.source.fact].update(indexes)
        return Visible(self.threads, keys)

    async def fill(self, viewer: Viewer | None, state: ViewerState) -> bytes:
        """Returns the response for one viewer. Raises NeedsReference if a viewer field fails.

        It starts from what every viewer of the same role and ban gets, and redoes only the slots
        that differ: the viewer's facts, their own comments, and the viewer fields of other types.
        """
        non_author = viewer and viewer.as_non_author
        own_indexes = (
            self._slot_index.per_viewer + self._slot_index.by_author.get(viewer.user.id, [])
            if viewer
            else []
        )
        if not (own_indexes or state.facts):
            if non_author not in self._shared_bodies:
                self._shared_bodies[non_author] = b"".join(await self._parts_for(non_author))
            return self._shared_bodies[non_author]

        parts = (await self._parts_for(non_author)).copy()
        for ((fact, _), encode), indexes in self._slot_index.by_fact.items():
            for key, value in state.facts.get(fact, {}).items():
                for index in indexes.get(key, ()):
                    parts[index] = encode(value)
        if own_indexes:
            await self._resolve(parts, own_indexes, viewer)
        return b"".join(parts)

    async def _parts_for(self, non_author: Viewer | None) -> list[bytes]:
        """Returns the parts for a viewer who wrote none of the comments and has default facts."""
        parts = self._shared_parts.get(non_author)
        if parts is None:
            parts = self._parts.copy()
            indexes = (
                self._slots.keys() - self._slot_index.per_viewer if non_author else self._slots
            )
            await self._resolve(parts, indexes, non_author)
            self._shared_parts[non_author] = parts
        return parts

    async def _resolve(
        self, parts: list[bytes], indexes: Collection[int], viewer: Viewer | None
    ) -> None:
        """Writes the viewer's values into `parts` at these indexes. A fact gets its default."""
        run = PlanRun(self._make_context(Caller(self._site, viewer)), self._variables, slots=None)
        by_step: dict[Step, list[int]] = defaultdict(list)
        for index in indexes:
            by_step[self._slots[index][0]].append(index)
        try:
            for step, step_indexes in by_step.items():
                if slot := step.fact_slot:
                    texts = [slot.encode(slot.source.fact.default)] * len(step_indexes)
                else:
                    sources = [self._slots[index][1] for index in step_indexes]
                    texts = _each_as_json(await step.column(run, sources))
                for index, text in zip(step_indexes, texts, strict=True):
                    parts[index] = text
        except TooCostly:
            raise NeedsReference from None
        if run.has_failed:
            raise NeedsReference


def _each_as_json(values: list[object]) -> list[bytes]:
    """Encodes each value as JSON. It makes one orjson call, and splits that at delimiters."""
    delimiter = orjson.Fragment(SLOT_DELIMITER)
    delimited = [item for value in values for item in (value, delimiter)]
    return orjson.dumps(delimited[:-1])[1:-1].split(b"," + SLOT_DELIMITER + b",")
