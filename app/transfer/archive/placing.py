"""Works out what an archive does not say of its comments: paths, listing, counts and ranks."""

from collections.abc import Iterator

from app.database.pool import Transaction
from app.domain.comments.listing import ListingNode, relist
from app.domain.comments.paths import LEVELS, TOP, TreePosition, position_under
from app.domain.comments.ranks import VoteTally, rank
from app.domain.comments.records import State
from app.domain.comments.visibility import is_public
from app.store.transfer import archive_import
from app.store.transfer.archive_import import Placement, StagedComment
from app.transfer.archive.reading import BadArchive

_BATCH = 2_000


async def place_comments(db: Transaction) -> None:
    """Holds the outline of one large thread at a time, and no text."""
    threads: list[list[StagedComment]] = []
    held = 0
    async for outlines in archive_import.comments_by_thread(db):
        threads.append(outlines)
        held += len(outlines)
        if held >= _BATCH:
            await _stage(db, threads)
            threads, held = [], 0
    await _stage(db, threads)


async def _stage(db: Transaction, threads: list[list[StagedComment]]) -> None:
    await archive_import.stage_placements(
        db, (placement for outlines in threads for placement in _placements(outlines))
    )


def _placements(outlines: list[StagedComment]) -> Iterator[Placement]:
    branches: dict[int, ListingNode] = {}
    if outlines and outlines[0].number == TOP:
        question, *outlines = outlines
        public = is_public(State(question.state), question.shadowed)
        yield _placement(question, ListingNode(TOP, TOP, "", public), TreePosition(TOP, 0, ""))
    for comment in outlines:
        parent = comment.parent or TOP
        place = position_under(branches[parent].path if comment.parent else "", comment.number)
        if place.parent != parent:
            raise BadArchive(comment.line, f"the comment is more than {LEVELS} levels deep")
        public = is_public(State(comment.state), comment.shadowed)
        branches[comment.number] = ListingNode(comment.number, parent, place.path, public)
    relist(branches.values())
    for comment in outlines:
        branch = branches[comment.number]
        place = position_under(
            branches[branch.parent].path if comment.parent else "", comment.number
        )
        yield _placement(comment, branch, place)


def _placement(comment: StagedComment, branch: ListingNode, place: TreePosition) -> Placement:
    tally = VoteTally(comment.upvotes, comment.downvotes, comment.up_weight, comment.down_weight)
    return Placement(comment.line, branch, place, tally, rank(tally, comment.created_at))
