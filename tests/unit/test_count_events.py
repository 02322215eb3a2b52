"""When neighbouring count events are merged into one."""

import pytest

from app.domain.events import Event, EventKind, LogPosition, with_counts_merged

COUNTS, ADDED = EventKind.COUNTS_CHANGED, EventKind.COMMENT_ADDED


def merged(*rows):
    """Merges rows of (kind, numbers, optional `about`), and returns (sequence, numbers) pairs."""
    events = [
        Event(1, LogPosition(b"", 0, sequence), *row) for sequence, row in enumerate(rows, start=1)
    ]
    return [(event.position.sequence, event.numbers) for event in with_counts_merged(events)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([], []),
        ([(COUNTS, (5, 6)), (COUNTS, (6, 7)), (COUNTS, (5,))], [(3, (5, 6, 7))]),
        ([(COUNTS, (5,)), (ADDED, (8,)), (COUNTS, (6,))], [(1, (5,)), (2, (8,)), (3, (6,))]),
        ([(ADDED, (5,)), (ADDED, (6,))], [(1, (5,)), (2, (6,))]),
        ([(COUNTS, (5,), 10), (COUNTS, (6,), 10), (COUNTS, (7,), 11)], [(2, (5, 6)), (3, (7,))]),
    ],
    ids=["none", "a run", "not neighbours", "another kind", "two threads in a site's feed"],
)
def test_a_run_of_count_events_becomes_its_last(rows, expected):
    assert merged(*rows) == expected


def test_a_merged_event_names_at_most_500_comments():
    rows = [(COUNTS, tuple(range(1, 500))), (COUNTS, (500,)), (COUNTS, (501,))]
    assert merged(*rows) == [(2, tuple(range(1, 501))), (3, (501,))]
