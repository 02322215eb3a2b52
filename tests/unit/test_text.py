"""The checks on bodies, notes and URLs that people send."""

import pytest

from app.domain.errors import BadInput
from app.domain.text import check_body, check_note, is_web_url


@pytest.mark.parametrize(
    "body", ["  code\n", "ok 🙌 👩\u200d👩\u200d👧", "می\u200cروم", "&lt;b&gt;", "."]
)
def test_a_good_body_is_unchanged(body):
    assert check_body(body) == body


def test_the_limit_counts_characters():
    assert check_body("я" * 10_000) == "я" * 10_000
    with pytest.raises(BadInput, match="is longer than 10,000 characters"):
        check_body("я" * 10_001)


@pytest.mark.parametrize(
    "body", ["", " \t\n", "\u2060", "\u3164", "\u2800", "\u0301", "&nbsp;", "&#8203;"]
)
def test_a_body_with_nothing_to_see_is_refused(body):
    with pytest.raises(BadInput, match="is blank"):
        check_body(body)


@pytest.mark.parametrize("body", ["a\0", "a\ud800"], ids=["NUL", "surrogate"])
def test_a_body_that_cannot_be_stored_is_refused(body):
    with pytest.raises(BadInput, match="contains NUL or a lone surrogate"):
        check_body(body)


def test_an_overlong_character_reference_is_only_text():
    body = f"&#{'1' * 5_000};"
    assert check_body(body) == body


@pytest.mark.parametrize(("note", "stored"), [(None, None), ("", None), (" ", None), (" a", " a")])
def test_an_empty_note_is_no_note(note, stored):
    assert check_note("reason", note) == stored


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://example.com/a?b#c", True),
        ("HTTP://example.com:8080", True),
        ("example.com", False),
        ("javascript:alert(1)", False),
        ("https:///a", False),
        ("https://:80", False),
        ("https://example.com/a b", False),
        ("https://example.com:0", False),
        ("https://example.com:65536", False),
        ("https://[example", False),
        pytest.param("https://example.com/" + "a" * 2_000, False, id="too long"),
    ],
)
def test_what_counts_as_a_web_url(url, expected):
    assert is_web_url(url) is expected
