"""Text as the words that a reader sees, whatever their case, accents or invisible characters."""

import re
import unicodedata
from functools import lru_cache

from app.domain.text import INKLESS_OTHERS

_INVISIBLE = "\u200b"
# Accents, and Hebrew's and Arabic's optional vowels. Other scripts' marks are part of the spelling.
_ACCENT = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640\u180b-\u180f"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f]"
)
_UNSEEN = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\ud800-\udfff]")
# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
)
# With all symbols, these count as words: or the phrase "a$$" would be the word "a".
_LIKE_SYMBOLS = "!#%&*@"
# Letters whose accent Unicode does not take apart.
_STROKED = str.maketrans("øłđħŧ\N{LATIN SMALL LETTER DOTLESS I}", "oldhti")


def words_of(text: str) -> list[str]:
    return readings_of(text)[0]


def readings_of(text: str) -> list[list[str]]:
    """The words. If there are invisible characters, then also the words with those as spaces."""
    folded = text.translate({ord(character): _fold(character) for character in set(text)})
    gaps = ("", " ") if _INVISIBLE in folded else ("",)
    return [folded.replace(_INVISIBLE, gap).split() for gap in gaps]


def without_disguise(text: str) -> str:
    """In lower case, with plain forms of letters and dots, and nothing invisible."""
    if not (text.isascii() and text.isprintable()):
        unseen = [char for char in set(text) if _fold(char) == _INVISIBLE or _UNSEEN.match(char)]
        text = unicodedata.normalize("NFKC", text.translate(dict.fromkeys(map(ord, unseen))))
    return text.lower().replace("\N{IDEOGRAPHIC FULL STOP}", ".")


@lru_cache(maxsize=20_000)
def _fold(character: str) -> str:
    if INKLESS_OTHERS.match(character):
        return _INVISIBLE
    bare = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    if len(bare) > 1 and unicodedata.category(character) == "So":
        return f" {character} "  # or ™ would lengthen the word before it
    return "".join(map(_fold_bare, _ACCENT.sub("", bare).translate(_STROKED)))


def _fold_bare(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cf", "Cc") and not character.isspace():
        return _INVISIBLE
    is_symbol = category in ("So", "Sc", "Sm") or character in _LIKE_SYMBOLS
    if is_symbol or (category[0] in "LM" and _UNSPACED.match(character)):
        return f" {character} "
    return character if category[0] in "LMN" else " "
