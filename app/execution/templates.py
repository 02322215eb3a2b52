"""Render once, fill per viewer: an answer as bytes, with slots where its viewer fields go."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from sys import getsizeof
from typing import NamedTuple

import orjson

from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import Site, Viewer
from app.domain.comments.records import Vote
from app.domain.errors import TooCostly
from app.execution.contract import KnownVotes, MakeContext, comment_of
from app.execution.documents import Operation
from app.execution.plans import Plan
from app.execution.results import Result
from app.execution.steps import SLOT_MARK, Run, Step
from app.store.comments.viewer_state import ViewerState, VisibleComments

# The objects behind a slot or a thread, apart from their text.
_BYTES_PER_OBJECT = 1_500


class NeedsReference(Exception):
    """The answer has errors, or no plan. Only the reference executor can give it exactly."""


class _Places(NamedTuple):
    """Where the slots are, by what can make them differ between viewers."""

    by_comment: dict[tuple[int, int], list[int]]
    by_author: dict[int, list[int]]
    # Not about a comment, and so worked out for each viewer.
    personal: list[int]


async def render(
    plan: Plan,
    operation: Operation,
    audience: Caller,
    make_context: MakeContext,
    root: object = None,
) -> "Template":
    """The audience is the public, or one viewer who sees more than the public does."""
    if plan.run is None:
        raise NeedsReference
    run = Run(make_context(audience, None), operation.variables)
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
    def __init__(self, marked: bytes, run: Run, site: Site, make_context: MakeContext) -> None:
        self._site = site
        self._make_context = make_context
        self._variables = run.variables
        self.threads = tuple(run.context.threads_read)
        self.is_cacheable = run.context.is_cacheable and bool(self.threads)
        self.length = len(marked)
        # Text at the even places, and slots at the odd.
        self._parts = marked.split(SLOT_MARK)
        opened = run.slots or []
        self._slots = {
            place: opened[int(self._parts[place])] for place in range(1, len(self._parts), 2)
        }
        self._for_strangers: dict[tuple[Viewer | None, Vote], list[bytes]] = {}
        self._joined: dict[Viewer | None, bytes] = {}

    @cached_property
    def size(self) -> int:
        """Roughly the most memory that it comes to hold."""
        comments = filter(None, (comment_of(source) for _, source in self._slots.values()))
        text = sum(getsizeof(comment.body) + getsizeof(comment.body_html) for comment in comments)
        keys = sum(4 * getsizeof(thread.key) for thread in self.threads)
        objects = _BYTES_PER_OBJECT * (len(self._slots) + len(self.threads))
        # Once as parts, once joined for the public, once for the signed-in, and compressed.
        return 4 * self.length + text + keys + objects

    @cached_property
    def _places(self) -> _Places:
        places = _Places(defaultdict(list), defaultdict(list), [])
        for place, (_, source) in self._slots.items():
            if comment := comment_of(source):
                places.by_comment[comment.thread_id, comment.number].append(place)
                if comment.author:
                    places.by_author[comment.author.id].append(place)
            else:
                places.personal.append(place)
        return places

    @cached_property
    def visible(self) -> list[VisibleComments]:
        numbers = defaultdict(list)
        for thread_id, number in self._places.by_comment:
            numbers[thread_id].append(number)
        return [VisibleComments(thread, numbers[thread.id]) for thread in self.threads]

    async def fill(self, viewer: Viewer | None, viewer_state: ViewerState) -> bytes:
        """Starts from what any stranger would get, and redoes only the slots that differ."""
        stranger, votes = viewer and viewer.as_non_author, viewer_state.votes
        own = (
            self._places.personal + self._places.by_author.get(viewer.user.id, []) if viewer else []
        )
        if not (own or votes):
            if stranger not in self._joined:
                self._joined[stranger] = b"".join(await self._parts_for(stranger, Vote.NONE))
            return self._joined[stranger]

        parts = (await self._parts_for(stranger, Vote.NONE)).copy()
        voted = {vote: await self._parts_for(stranger, vote) for vote in {*votes.values()}}
        for id, vote in votes.items():
            for place in self._places.by_comment.get(id, ()):
                parts[place] = voted[vote][place]
        if own:
            await self._resolve(
                parts, own, viewer, lambda comment: votes.get(comment.id, Vote.NONE)
            )
        return b"".join(parts)

    async def _parts_for(self, stranger: Viewer | None, vote: Vote) -> list[bytes]:
        """As seen by someone who wrote none of the comments, and gave all the same vote."""
        parts = self._for_strangers.get((stranger, vote))
        if parts is None:
            parts = self._parts.copy()
            places = self._slots.keys() - self._places.personal if stranger else self._slots
            await self._resolve(parts, places, stranger, lambda _: vote)
            self._for_strangers[stranger, vote] = parts
        return parts

    async def _resolve(
        self, parts: list[bytes], places: Collection[int], viewer: Viewer | None, votes: KnownVotes
    ) -> None:
        context = self._make_context(Caller(self._site, viewer), votes)
        run = Run(context, self._variables, slots=None)
        by_step: dict[Step, list[int]] = defaultdict(list)
        for place in places:
            by_step[self._slots[place][0]].append(place)
        try:
            for step, its_places in by_step.items():
                sources = [self._slots[place][1] for place in its_places]
                run.knows_votes = comment_of(sources[0]) is not None
                values = await step.column(run, sources)
                for place, text in zip(its_places, _each_as_json(values), strict=True):
                    parts[place] = text
        except TooCostly:
            raise NeedsReference from None
        if run.has_failed:
            raise NeedsReference


def _each_as_json(values: list[object]) -> list[bytes]:
    """In one call, with a mark between the values."""
    mark = orjson.Fragment(SLOT_MARK)
    marked = [item for value in values for item in (value, mark)]
    return orjson.dumps(marked[:-1])[1:-1].split(b"," + SLOT_MARK + b",")
