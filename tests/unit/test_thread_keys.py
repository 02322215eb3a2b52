"""The normal form of thread keys, which stored threads depend on."""

import pytest

from app.domain.comments.thread_keys import key_digest, normal_key
from app.domain.errors import BadInput


@pytest.mark.parametrize(
    ("key", "normal"),
    [
        ("https://example.com/a", "example.com/a"),
        ("http://example.com/a/", "example.com/a"),
        ("https://example.com/a/index.html", "example.com/a"),
        (" HTTPS://user:secret@Example.COM.:443/A ", "example.com/A"),
        ("http://example.com:443/", "example.com:443"),
        ("http://[2001:db8::1]:8000/a", "[2001:db8::1]:8000/a"),
        ("https://straße.de/", "xn--strae-oqa.de"),
        ("https://example.com/a/./b/../c", "example.com/a/c"),
        ("https://example.com/../../a", "example.com/a"),
        ("https://example.com/a?fbclid=x&utm_source=y#c1", "example.com/a"),
        ("https://example.com/?q=a+b&p=2", "example.com?p=2&q=a%20b"),
        ("https://example.com/#/guide", "example.com#/guide"),
        ("https://example.com/#!guide", "example.com#!guide"),
        ("https://example.com/%7eme/%2f/é", "example.com/~me/%2F/%C3%A9"),
        ("https://example.com/100%", "example.com/100%25"),
    ],
)
def test_the_normal_form_of_a_url_is_its_own_normal_form(key, normal):
    assert normal_key(key) == normal
    assert normal_key(normal) == normal


@pytest.mark.parametrize(
    "key", ["post-42", " Post 42 ", "Example.com/a/", "ftp://Example.com/", "https://", "http://["]
)
def test_any_other_key_is_unchanged(key):
    assert normal_key(key) == key


@pytest.mark.parametrize(
    "key",
    ["", " ", "a\0", "a" * 2_001, "https://example.com/" + "é" * 400],
    ids=["empty", "blank", "NUL", "too long", "too long once escaped"],
)
def test_a_bad_key_is_refused(key):
    with pytest.raises(BadInput, match="`threadKey`"):
        normal_key(key, "threadKey")


def test_a_digest_is_as_released_and_differs_between_sites():
    assert key_digest(1, "example.com/story").hex() == "f0a78ac7278097ca2974cbca89d4f18c"
    assert key_digest(2, "example.com/story") != key_digest(1, "example.com/story")
