"""Event, sibling and list cursors. Clients store them, so the literal ones must never change."""

from datetime import UTC, datetime

import pytest

from app.domain.comments.siblings import SiblingCursor, Siblings
from app.domain.comments.sorts import Sort
from app.domain.errors import BadInput
from app.domain.events import LogPosition
from app.domain.pagination import PageRequest
from tests.unit.builders import comment

EVENT_CURSOR = "AfCniscngJfKKXTLyonU8YwAA2CZJAgMLAAAAAAAAAAK"
POSITION = LogPosition(bytes.fromhex("f0a78ac7278097ca2974cbca89d4f18c"), 0x3609924080C2C, 10)
TOP_CURSOR = "AQMAAAABAAAAAAD_-zwAOsNwAP____8nk0t8"
REPORTS_CURSOR = "AfEfp0X_-zwAOsNwAAAAAAAAAAAGAAAAAAAAAAE"
# Noon on 4 July 2012, in negative microseconds.
SENIORITY = -1_341_403_200_000_000


def test_a_released_event_cursor():
    assert (POSITION.cursor, LogPosition.parse(EVENT_CURSOR)) == (EVENT_CURSOR, POSITION)


@pytest.mark.parametrize(
    "cursor", ["", "é", EVENT_CURSOR[:-4], "Av" + EVENT_CURSOR[2:], TOP_CURSOR]
)
def test_a_bad_event_cursor_is_refused(cursor):
    with pytest.raises(BadInput):
        LogPosition.parse(cursor)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, True),
        ({"sequence": 11}, True),
        ({"sequence": 9}, False),
        ({"epoch": 1}, False),
        ({"thread_digest": bytes(16)}, False),
    ],
)
def test_a_position_leads_only_forward_in_its_own_log(change, expected):
    assert POSITION.leads_to(POSITION._replace(**change)) is expected


@pytest.mark.parametrize(
    ("sort", "number", "came_before", "key", "cursor"),
    [
        (Sort.BEST, 1, 1, (0, 0, SENIORITY, -1), "AQEAAAABAAAAAAAAAAAAAAAAAP_7PAA6w3AA_____5shv14"),
        (Sort.HOT, 3, 3, (-5473, 3), "AQIAAAADAMC1YQAAAAAAAAAAAw5KM5Y"),
        (Sort.TOP, 1, 1, (0, SENIORITY, -1), TOP_CURSOR),
        (Sort.NEW, 3, 3, (-SENIORITY, 3), "AQQAAAADAAAEw__FPJAAAAAAA2qWsNE"),
        (Sort.OLD, 3, 1, (SENIORITY, -3), "AQUAAAABAP_7PAA6w3AA_____esFvCw"),
        (
            Sort.CONTROVERSIAL,
            3,
            1,
            (0, SENIORITY, -3),
            "AQYAAAABAAAAAAAAAAAA__s8ADrDcAD____9wmraCQ",
        ),
    ],
)
def test_a_released_sibling_cursor(sort, number, came_before, key, cursor):
    siblings = Siblings(thread_id=1, parent=None, sort=sort, total=5)
    last = comment(number, seniority=SENIORITY, hot_rank=-5473.0)
    assert siblings.cursor(last, came_before) == cursor
    is_pinned = False
    assert siblings.parse_cursor("after", cursor) == SiblingCursor((is_pinned, *key), came_before)


@pytest.mark.parametrize(
    ("change", "cursor"),
    [
        ({"thread_id": 7}, TOP_CURSOR),
        ({"parent": 1}, TOP_CURSOR),
        ({"sort": Sort.OLD}, TOP_CURSOR),
        ({}, TOP_CURSOR.replace("zw", "zx")),
        ({}, EVENT_CURSOR),
        ({}, ""),
    ],
)
def test_a_sibling_cursor_fits_only_its_own_list_and_sort(change, cursor):
    with pytest.raises(BadInput):
        Siblings(1, None, Sort.TOP, 5)._replace(**change).parse_cursor("after", cursor)


@pytest.mark.parametrize(
    ("name", "key", "cursor", "parsed"),
    [
        ("revisions", (3,), "AYmxIoUAAAAAAAAAAwAAAAAAAAAAAAAAAAAAAAA", (3, 0, 0)),
        ("reports", (SENIORITY, 6, 1), REPORTS_CURSOR, (SENIORITY, 6, 1)),
    ],
)
def test_a_released_list_cursor(name, key, cursor, parsed):
    assert PageRequest.of(name, None, None).cursor(key) == cursor
    assert PageRequest.of(name, None, cursor) == PageRequest(name, 20, parsed)


def test_a_list_cursor_gives_its_time():
    before = PageRequest.of("reports", 1, REPORTS_CURSOR).before
    assert before == datetime(2012, 7, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "first", "cursor", "field"),
    [
        ("revisions", 1, REPORTS_CURSOR, "after"),
        ("reports", 1, EVENT_CURSOR, "after"),
        ("reports", 1, "", "after"),
        ("reports", -1, None, "first"),
        ("reports", 101, None, "first"),
    ],
)
def test_a_bad_page_request_is_refused(name, first, cursor, field):
    with pytest.raises(BadInput, match=f"`{field}`"):
        PageRequest.of(name, first, cursor)
