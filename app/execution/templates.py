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
from app.execution.steps import SLOT_MARK, FactSlot, Run, Step
from app.store.viewer_state import AnyFact, ViewerState, Visible

# What the objects behind a slot or a thread take in memory, apart from their text.
_BYTES_PER_OBJECT = 1_500


class NeedsReference(Exception):
    """The response has errors, or no plan. Only the reference executor can give it exactly."""


class _SlotIndex(NamedTuple):
    """The slots' places among a template's parts, by what makes them differ between viewers."""

    # For each field that shows a viewer fact, by the fact's key.
    by_fact: dict[FactSlot, dict[Hashable, list[int]]]
    # The other viewer fields of comments, by the id of the comment's author.
    by_author: dict[int, list[int]]
    # The viewer fields of all other objects, which are resolved for each viewer.
    personal: list[int]


async def render(
    plan: Plan,
    operation: Operation,
    audience: Caller,
    make_context: MakeContext,
    root: object = None,
) -> "Template":
    """Runs a plan for the public, or for one viewer who sees more than the public does."""
    if plan.run is None:
        raise NeedsReference
    run = Run(make_context(audience), operation.variables)
    try:
        [data] = await plan.run(run, [root])
    except TooCostly as overrun:
        template = Template(Result(None, [overrun]).encode(), run, audience.site, make_context)
        template.is_cacheable = False
        return template
    if run.has_failed:
        raise NeedsReference
    return Template(Result(data).encode(), run, audience.site, make_context)


class Template:
    """An encoded response whose viewer fields are still to be filled in."""

    def __init__(self, marked: bytes, run: Run, site: Site, make_context: MakeContext) -> None:
        self._site = site
        self._make_context = make_context
        self._variables = run.variables
        self.threads = tuple(run.context.threads_read)
        self.is_cacheable = run.context.is_cacheable and bool(self.threads)
        self.length = len(marked)

        # Text is at the even places, and slots are at the odd.
        self._parts = marked.split(SLOT_MARK)
        opened = run.slots or []
        self._slots = {
            place: opened[int(self._parts[place])] for place in range(1, len(self._parts), 2)
        }
        # Both are by `Viewer.as_non_author`, with None for anonymous readers.
        self._shared_parts: dict[Viewer | None, list[bytes]] = {}
        self._shared_bodies: dict[Viewer | None, bytes] = {}

    @cached_property
    def size(self) -> int:
        """Roughly the most memory that the template comes to hold."""
        comments = (
            each.record for _, each in self._slots.values() if isinstance(each, ShowsComment)
        )
        text = sum(getsizeof(comment.body) + getsizeof(comment.body_html) for comment in comments)
        keys = sum(4 * getsizeof(thread.key) for thread in self.threads)
        objects = _BYTES_PER_OBJECT * (len(self._slots) + len(self.threads))
        # Once as parts, once joined for the public, once for the signed-in, and compressed.
        return 4 * self.length + text + keys + objects

    @cached_property
    def _index(self) -> _SlotIndex:
        index = _SlotIndex(defaultdict(lambda: defaultdict(list)), defaultdict(list), [])
        for place, (step, source) in self._slots.items():
            if slot := step.fact_slot:
                if (key := slot.source.key_of(source)) is not None:
                    index.by_fact[slot][key].append(place)
            elif not isinstance(source, ShowsComment):
                index.personal.append(place)
            elif author := source.record.author:
                index.by_author[author.id].append(place)
        return index

    @cached_property
    def visible(self) -> Visible:
        """What to look up about a viewer before `fill`."""
        keys: dict[AnyFact, set[Hashable]] = defaultdict(set)
        for slot, places in self._index.by_fact.items():
            keys[slot.source.fact].update(places)
        return Visible(self.threads, keys)

    async def fill(self, viewer: Viewer | None, state: ViewerState) -> bytes:
        """Starts from what everybody of the viewer's role and ban gets, and redoes the rest."""
        non_author = viewer and viewer.as_non_author
        own = self._index.personal + self._index.by_author.get(viewer.user.id, []) if viewer else []
        if not (own or state.facts):
            if non_author not in self._shared_bodies:
                self._shared_bodies[non_author] = b"".join(await self._parts_for(non_author))
            return self._shared_bodies[non_author]

        parts = (await self._parts_for(non_author)).copy()
        for ((fact, _), encode), places in self._index.by_fact.items():
            for key, value in state.facts.get(fact, {}).items():
                for place in places.get(key, ()):
                    parts[place] = encode(value)
        if own:
            await self._resolve(parts, own, viewer)
        return b"".join(parts)

    async def _parts_for(self, non_author: Viewer | None) -> list[bytes]:
        """The parts for someone who wrote none of the comments and has the default facts."""
        parts = self._shared_parts.get(non_author)
        if parts is None:
            parts = self._parts.copy()
            places = self._slots.keys() - self._index.personal if non_author else self._slots
            await self._resolve(parts, places, non_author)
            self._shared_parts[non_author] = parts
        return parts

    async def _resolve(
        self, parts: list[bytes], places: Collection[int], viewer: Viewer | None
    ) -> None:
        """Writes the viewer's values into these places of `parts`. A fact gets its default."""
        run = Run(self._make_context(Caller(self._site, viewer)), self._variables, slots=None)
        by_step: dict[Step, list[int]] = defaultdict(list)
        for place in places:
            by_step[self._slots[place][0]].append(place)
        try:
            for step, its_places in by_step.items():
                if slot := step.fact_slot:
                    texts = [slot.encode(slot.source.fact.default)] * len(its_places)
                else:
                    sources = [self._slots[place][1] for place in its_places]
                    texts = _each_as_json(await step.column(run, sources))
                for place, text in zip(its_places, texts, strict=True):
                    parts[place] = text
        except TooCostly:
            raise NeedsReference from None
        if run.has_failed:
            raise NeedsReference


def _each_as_json(values: list[object]) -> list[bytes]:
    """Encodes all the values in one call, with a mark between them to split at."""
    mark = orjson.Fragment(SLOT_MARK)
    marked = [item for value in values for item in (value, mark)]
    return orjson.dumps(marked[:-1])[1:-1].split(b"," + SLOT_MARK + b",")
