"""A question's slug, and the way back from a slug to its thread's key."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.questions.records import key_in, new_key, slug_of

KEY = "question:k3x9a1qz"


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Why is my loaf dense?", "why-is-my-loaf-dense-k3x9a1qz"),
        ("What's new, and what isn\u2019t?", "whats-new-and-what-isnt-k3x9a1qz"),
        ("¿Qué es esto?", "qué-es-esto-k3x9a1qz"),
        ("a/b#c%d", "a-b-c-d-k3x9a1qz"),
        ("a" * 200, "a" * 80 + "-k3x9a1qz"),
        ("???", "k3x9a1qz"),
        (None, "k3x9a1qz"),
    ],
)
def test_the_slug_of_a_title(title, slug):
    assert slug_of(KEY, title) == slug


@pytest.mark.parametrize(
    ("slug", "key"),
    [
        ("an-earlier-title-k3x9a1qz", KEY),
        ("K3X9A1QZ", KEY),
        ("title-k3x9a1q", None),
        ("k3x9a1qz-title", None),
        ("", None),
    ],
)
def test_only_the_code_at_the_end_names_the_question(slug, key):
    assert key_in(slug) == key


@given(st.text("aZ9-_ '?\né问😀"))
def test_every_slug_leads_back_to_its_key(title):
    key = new_key()
    assert key_in(slug_of(key, title)) == key
