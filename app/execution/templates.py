"""Render once, fill per viewer: an answer as bytes, with slots where its viewer fields go."""

from collections import defaultdict
from collections.abc import Collection

import orjson

from app.actions.services import Caller
from app.domain.errors import TooCostly
from app.domain.identity import Site, Viewer
from app.domain.records import Vote
from app.execution.answers import Result
from app.execution.contract import KnownVotes, MakeContext, comment_of
from app.execution.documents import Operation
from app.execution.plans import Plan
from app.execution.steps import SLOT_MARK, Run, Step
from app.store.footprints import Footprint, Screen

# The objects behind a slot or a thread, apart from their text.
_BYTES_PER_OBJECT = 1_500


class NeedsReference(Exception):
    """The answer has errors, or no plan. Only the reference executor can give it exactly."""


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
        template.may_be_kept = False
        return template
    if run.has_failed:
        raise NeedsReference
    template = Template(Result(data).encode(), run, audience.site, make_context)
    template.size += plan.size + operation.request.size
    return template


class Template:
    def __init__(self, marked: bytes, run: Run, site: Site, make_context: MakeContext) -> None:
        self._site = site
        self._make_context = make_context
        self._variables = run.variables
        self.threads = tuple(run.context.threads_read)
        # Text at the even places, and slots at the odd.
        self._parts = marked.split(SLOT_MARK)
        opened = run.slots or []
        self._slots = {
            place: opened[int(self._parts[place])] for place in range(1, len(self._parts), 2)
        }
        self.may_be_kept = run.context.may_be_kept and bool(self.threads)
        self.length = len(marked)
        # Once as parts, once joined for the public, once for the signed-in, and compressed.
        self.size = 4 * len(marked) + _BYTES_PER_OBJECT * (len(self._slots) + len(self.threads))

        self._about_comment: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._about_author: dict[int, list[int]] = defaultdict(list)
        self._personal: list[int] = []
        for place, (_, source) in self._slots.items():
            if comment := comment_of(source):
                self._about_comment[comment.thread_id, comment.number].append(place)
                self.size += len(comment.body or "") + len(comment.body_html or "")
                if comment.author:
                    self._about_author[comment.author.id].append(place)
            else:
                self._personal.append(place)

        numbers = defaultdict(list)
        for thread_id, number in self._about_comment:
            numbers[thread_id].append(number)
        self.screens = [Screen(thread, numbers[thread.id]) for thread in self.threads]
        self._for_strangers: dict[tuple[Viewer | None, Vote], list[bytes]] = {}
        self._joined: dict[Viewer | None, bytes] = {}

    @property
    def shows_votes(self) -> bool:
        return bool(self._about_comment)

    async def fill(self, viewer: Viewer | None, footprint: Footprint) -> bytes:
        """Starts from what any stranger would get, and redoes only the slots that differ."""
        stranger = viewer and viewer.as_stranger
        own = self._personal + self._about_author.get(viewer.user.id, []) if viewer else []
        if not (own or footprint.votes):
            if stranger not in self._joined:
                self._joined[stranger] = b"".join(await self._parts_for(stranger, Vote.NONE))
            return self._joined[stranger]

        parts = (await self._parts_for(stranger, Vote.NONE)).copy()
        voted = {
            vote: await self._parts_for(stranger, vote) for vote in {*footprint.votes.values()}
        }
        for id, vote in footprint.votes.items():
            for place in self._about_comment.get(id, ()):
                parts[place] = voted[vote][place]
        if own:
            await self._resolve(parts, own, viewer, lambda id: footprint.votes.get(id, Vote.NONE))
        return b"".join(parts)

    async def _parts_for(self, stranger: Viewer | None, vote: Vote) -> list[bytes]:
        """As seen by someone who wrote none of the comments, and gave all the same vote."""
        parts = self._for_strangers.get((stranger, vote))
        if parts is None:
            parts = self._parts.copy()
            places = self._slots.keys() - (self._personal if stranger else ())
            await self._resolve(parts, places, stranger, lambda _: vote)
            self._for_strangers[stranger, vote] = parts
        return parts

    async def _resolve(
        self, parts: list[bytes], places: Collection[int], viewer: Viewer | None, votes: KnownVotes
    ) -> None:
        run = Run(
            self._make_context(Caller(self._site, viewer), votes), self._variables, slots=None
        )
        by_step: dict[Step, list[int]] = defaultdict(list)
        for place in places:
            by_step[self._slots[place][0]].append(place)
        try:
            for step, its_places in by_step.items():
                values = await step.column(run, [self._slots[place][1] for place in its_places])
                for place, value in zip(its_places, values, strict=True):
                    # Copied, because orjson leaves a kilobyte or more of room behind each value.
                    parts[place] = bytes(memoryview(orjson.dumps(value)))
        except TooCostly:
            raise NeedsReference from None
        if run.has_failed:
            raise NeedsReference
