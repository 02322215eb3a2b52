"""Text as the words that a reader sees, whatever their case, accents or invisible characters."""

import re
import unicodedata
from functools import lru_cache

from app.domain.text import INVISIBLE_FILLER

_INVISIBLE_MARKER = "\u200b"
# Accents, and Hebrew's and Arabic's optional vowels. Other scripts' marks are part of the spelling.
_ACCENT = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640\u180b-\u180f"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f]"
)
_OTHER_INVISIBLE = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\ud800-\udfff]")
# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
)
# Each of these counts as a word, as every symbol does. Otherwise "a$$" would be the word "a".
_SYMBOL_PUNCTUATION = "!#%&*@"
# Letters whose accent Unicode does not take apart.
_STROKED = str.maketrans("øłđħŧ\N{LATIN SMALL LETTER DOTLESS I}", "oldhti")


def words_of(text: str) -> list[str]:
    return word_lists_of(text)[0]


def word_lists_of(text: str) -> list[list[str]]:
    """Lists the words. Invisible characters give two lists: with them dropped, and as spaces."""
    folded = text.translate({ord(character): _fold(character) for character in set(text)})
    gaps = ("", " ") if _INVISIBLE_MARKER in folded else ("",)
    return [folded.replace(_INVISIBLE_MARKER, gap).split() for gap in gaps]


def canonical_text(text: str) -> str:
    """Lower-cases the text, normalises letters and dots, and drops invisible characters."""
    if not (text.isascii() and text.isprintable()):
        invisible = [
            char
            for char in set(text)
            if _fold(char) == _INVISIBLE_MARKER or _OTHER_INVISIBLE.match(char)
        ]
        text = unicodedata.normalize("NFKC", text.translate(dict.fromkeys(map(ord, invisible))))
    return text.lower().replace("\N{IDEOGRAPHIC FULL STOP}", ".")


@lru_cache(maxsize=20_000)
def _fold(character: str) -> str:
    if INVISIBLE_FILLER.match(character):
        return _INVISIBLE_MARKER
    bare = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    if len(bare) > 1 and unicodedata.category(character) == "So":
        return f" {character} "  # Otherwise ™ would add "tm" to the word before it.
    return "".join(map(_fold_bare, _ACCENT.sub("", bare).translate(_STROKED)))


def _fold_bare(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cf", "Cc") and not character.isspace():
        return _INVISIBLE_MARKER
    is_symbol = category in ("So", "Sc", "Sm") or character in _SYMBOL_PUNCTUATION
    if is_symbol or (category[0] in "LM" and _UNSPACED.match(character)):
        return f" {character} "
    return character if category[0] in "LMN" else " "
