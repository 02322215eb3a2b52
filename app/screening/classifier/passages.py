"""Cuts a comment's Markdown into the passages that the model reads."""

import re
import textwrap
import unicodedata

from app.domain import limits
from app.domain.text import unescaped

_RUN_CHARACTERS = 240
# Anything shorter joins the next sentence, which bounds the number of passages.
_SHORTEST_SENTENCE = 16

# Markup would otherwise teach a head which site an example came from.
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\(([^\s()\[\]]*)\)")
_HTML_LINK = re.compile(r'<a href="([^"<>]*)">')
_MARKUP = re.compile(r"<br ?/?>|</[abi]>|<[bi]>|\*{2,}|~~|[`>]")
_URL = re.compile(r"(?:https?://|www\.)[!-~]+", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
# A letter of another script counts double: it can be a whole word, among English terms.
_MAX_FOREIGN_PER_LATIN = 0.5


def passages_of(markdown: str) -> list[str]:
    """Runs of sentences, for context, and each sentence alone, so that none is drowned.

    Leaves out what the model cannot read, so there may be none.
    """
    passages = []
    for run in _runs(_sentences(_plain(markdown))):
        if _is_readable(whole := " ".join(run)):
            passages += [whole, *filter(_is_readable, run)]
    return list(dict.fromkeys(passages))


def _sentences(text: str) -> list[str]:
    sentences: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        for part in textwrap.wrap(" ".join(sentence.split()), _RUN_CHARACTERS):
            if sentences and len(sentences[-1]) < _SHORTEST_SENTENCE:
                sentences[-1] += f" {part}"
            else:
                sentences.append(part)
    return sentences


def _runs(sentences: list[str]) -> list[list[str]]:
    runs: list[list[str]] = []
    for sentence in sentences:
        if runs and len(" ".join([*runs[-1], sentence])) <= _RUN_CHARACTERS:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    return runs


def _plain(markdown: str) -> str:
    # NFKC turns decorative alphabets into letters, and can make a text many times longer.
    text = _bounded(unicodedata.normalize("NFKC", unescaped(_bounded(markdown))))
    text = _HTML_LINK.sub(r" \1 ", _MARKDOWN_LINK.sub(r"\1 \2 ", text))
    return _MARKUP.sub(" ", text)


def _bounded(text: str) -> str:
    if len(text) <= limits.BODY_CHARACTERS:
        return text
    half = limits.BODY_CHARACTERS // 2
    return f"{text[:half]}\n{text[1 - half :]}"


def _is_readable(passage: str) -> bool:
    """The model knows English, and its opinion of other scripts is noise."""
    letters = [character for character in _URL.sub("url", passage) if character.isalpha()]
    latin = sum(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    return len(letters) - latin < latin * _MAX_FOREIGN_PER_LATIN
