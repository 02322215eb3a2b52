"""How text is folded into the words that phrases are matched against."""

import pytest

from app.domain.moderation.words import word_lists_of, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Hello, WORLD.", ["hello", "world"]),
        ("snake_case and-more 42", ["snake", "case", "and", "more", "42"]),
        ("\uff29\uff24\uff29\uff2f\uff34", ["idiot"]),
        ("id\u200bi\u00ado\u3164t", ["idiot"]),
        ("Straße", ["strasse"]),
        ("c++", ["c", "+", "+"]),
        ("a$$", ["a", "$", "$"]),
        ("Brand™", ["brand", "™"]),
        ("这个ok", ["这", "个", "ok"]),
        ("किताब", ["किताब"]),
        (" ... ", []),
    ],
)
def test_the_words_of_a_text(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize("spelling", ["CHÓ", "cho\u0301"])
def test_case_and_composition_make_no_other_word(spelling):
    assert words_of(spelling) == words_of("chó")


@pytest.mark.parametrize(
    ("text", "word_lists"),
    [("you\nidiot", [["you", "idiot"]]), ("you\u200bidiot", [["youidiot"], ["you", "idiot"]])],
)
def test_an_invisible_character_may_join_or_separate_words(text, word_lists):
    assert word_lists_of(text) == word_lists
