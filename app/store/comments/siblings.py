"""Reads slices of many sibling lists at once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, product
from operator import attrgetter

from app.database.pool import Session
from app.database.statements import variant
from app.domain.comments.overlay import Overlay
from app.domain.comments.records import Comment
from app.domain.comments.siblings import SiblingCursor, SiblingPage, SiblingPageRequest
from app.domain.comments.sorts import SORT_TERMS, Sort
from app.store.comments import comments

_Scan = tuple[Sort, SiblingCursor | None, SiblingCursor | None, bool]
_Parent = tuple[int, int | None]
_PARENT_OF = attrgetter("thread_id", "parent")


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


async def read(
    db: Session,
    slices: Sequence[SiblingPageRequest],
    most_rows: int,
    spend_rows: Callable[[int], None],
    overlays: Mapping[int, Overlay],
) -> list[SiblingPage]:
    """One statement for all slices that differ only in their parent and size.

    `spend_rows` hears of every statement's rows, and must raise once they pass `most_rows`.
    """
    sizes: dict[_Scan, dict[_Parent, int]] = defaultdict(dict)
    asked = []
    for slice in slices:
        (thread_id, number, sort, total), _, after, before, from_end = slice
        scan, parent = (sort, after, before, from_end), (thread_id, number)
        needed = slice.rows_needed
        asked.append((slice, scan, parent, needed))
        if total:
            sizes[scan][parent] = max(needed, sizes[scan].get(parent, 0))

    found: dict[_Scan, dict[_Parent, list[Comment]]] = defaultdict(dict)
    for scan, wanted in sizes.items():
        rows = await _fetch(db, scan, wanted, most_rows + 1)
        spend_rows(len(rows))
        most_rows -= len(rows)
        found[scan] = {parent: list(siblings) for parent, siblings in groupby(rows, _PARENT_OF)}

    return [
        _page(slice, found[scan].get(parent, []), needed, overlays.get(parent[0]))
        for slice, scan, parent, needed in asked
    ]


def _page(
    slice: SiblingPageRequest, scanned: list[Comment], needed: int, overlay: Overlay | None
) -> SiblingPage:
    if overlay:
        scanned = overlay.over_scan(slice, scanned)
    kept = scanned[: slice.size]
    return SiblingPage(slice, kept[::-1] if slice.from_end else kept, len(scanned) >= needed)


async def _fetch(db: Session, scan: _Scan, sizes: dict[_Parent, int], most: int) -> list[Comment]:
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
        most=most,
        **bounds,
    )
    return list(map(comments.to_comment, rows))
