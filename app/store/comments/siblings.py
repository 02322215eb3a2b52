"""Reads slices of many sibling lists at once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby, product
from operator import attrgetter

from app.database.pool import Session
from app.database.statements import query, variant
from app.domain.comments.overlay import Overlay
from app.domain.comments.records import Comment
from app.domain.comments.siblings import SiblingCursor, SiblingPage, SiblingPageRequest
from app.domain.comments.sorts import SORT_TERMS, Sort, sort_key
from app.store.comments import comments

# The sort, the cursors `after` and `before`, and whether to read from the end.
_Scan = tuple[Sort, SiblingCursor | None, SiblingCursor | None, bool]
# A thread id and a comment number, which is None for the top level.
_Parent = tuple[int, int | None]
_PARENT_OF = attrgetter("thread_id", "parent")
# All the listed comments of a thread, by their parent's number.
WholeThread = Mapping[int | None, list[Comment]]
# Up to this size, one statement for all of a thread costs less than one for each level of a tree.
SMALL_THREAD = 100


def _pieces(sort: Sort, has_after: bool, has_before: bool, from_end: bool) -> dict[str, str]:
    terms = SORT_TERMS[sort]

    def bound(operator: str, name: str) -> str:
        values = ", ".join(f":{name}{index}" for index in range(len(terms)))
        return f" AND ({', '.join(terms)}) {operator} ({values})"

    return {
        "bounds": bound("<", "after") * has_after + bound(">", "before") * has_before,
        "order": ", ".join(term if from_end else f"{term} DESC" for term in terms),
    }


_STATEMENTS = {
    form: variant("sibling_slices", **_pieces(*form))
    for form in product(Sort, (False, True), (False, True), (False, True))
}


async def read_whole(db: Session, thread_ids: Sequence[int]) -> dict[int, WholeThread]:
    """Reads small threads. One that has outgrown SMALL_THREAD meanwhile is left out."""
    rows = await db.fetch(query("listed_comments"), thread_ids=thread_ids, limit=SMALL_THREAD + 1)
    found: dict[int, dict[int | None, list[Comment]]] = {id: {} for id in thread_ids}
    for comment in map(comments.to_comment, rows):
        found[comment.thread_id].setdefault(comment.parent, []).append(comment)
    return {
        id: lists for id, lists in found.items() if sum(map(len, lists.values())) <= SMALL_THREAD
    }


async def read(
    db: Session,
    slices: Sequence[SiblingPageRequest],
    max_rows: int,
    spend_rows: Callable[[int], None],
    overlays: Mapping[int, Overlay],
    whole_threads: Mapping[int, WholeThread],
) -> list[SiblingPage]:
    """Reads a page for each slice. Slices that differ only in parent and size share a statement.

    `spend_rows` is called with each statement's row count, and must raise once the total passes
    `max_rows`. A slice of one of `whole_threads` needs no statement, but is charged alike.
    """
    sizes: dict[_Scan, dict[_Parent, int]] = defaultdict(dict)
    requests = []
    for slice in slices:
        (thread_id, number, sort, total), _, after, before, from_end = slice
        scan, parent = (sort, after, before, from_end), (thread_id, number)
        needed = slice.rows_needed
        requests.append((slice, scan, parent, needed))
        if total:
            sizes[scan][parent] = max(needed, sizes[scan].get(parent, 0))

    found: dict[_Scan, dict[_Parent, list[Comment]]] = defaultdict(dict)
    for scan, wanted in sizes.items():
        rows = _take_from_memory(scan, wanted, whole_threads)
        if wanted:
            rows += await _fetch(db, scan, wanted, max_rows + 1)
        spend_rows(len(rows))
        max_rows -= len(rows)
        found[scan] = {parent: list(siblings) for parent, siblings in groupby(rows, _PARENT_OF)}

    return [
        _page(slice, found[scan].get(parent, []), needed, overlays.get(parent[0]))
        for slice, scan, parent, needed in requests
    ]


def _take_from_memory(
    scan: _Scan, sizes: dict[_Parent, int], whole_threads: Mapping[int, WholeThread]
) -> list[Comment]:
    """Returns the rows that `_fetch` would for whole threads, and drops those from `sizes`."""
    sort, after, before, from_end = scan
    if after or before:
        return []
    rows, key = [], partial(sort_key, sort=sort)
    for thread_id, parent in [each for each in sizes if each[0] in whole_threads]:
        in_order = sorted(whole_threads[thread_id].get(parent, []), key=key, reverse=not from_end)
        rows += in_order[: sizes.pop((thread_id, parent))]
    return rows


def _page(
    slice: SiblingPageRequest, scanned: list[Comment], needed: int, overlay: Overlay | None
) -> SiblingPage:
    if overlay:
        scanned = overlay.apply_to_rows(slice, scanned)
    shown = scanned[: slice.size]
    return SiblingPage(slice, shown[::-1] if slice.from_end else shown, len(scanned) >= needed)


async def _fetch(db: Session, scan: _Scan, sizes: dict[_Parent, int], limit: int) -> list[Comment]:
    sort, after, before, from_end = scan
    bounds = {
        f"{name}{index}": value
        for name, cursor in (("after", after), ("before", before))
        if cursor
        for index, value in enumerate(cursor.key)
    }
    rows = await db.fetch(
        _STATEMENTS[sort, after is not None, before is not None, from_end],
        thread_ids=[thread_id for thread_id, _ in sizes],
        parents=[comments.stored_parent(parent) for _, parent in sizes],
        sizes=list(sizes.values()),
        limit=limit,
        **bounds,
    )
    return list(map(comments.to_comment, rows))
