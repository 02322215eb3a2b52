"""Finds any of a site's phrases among a comment's words, in one pass however many there are."""

from dataclasses import dataclass, field
from functools import lru_cache

from app.domain.moderation.words import words_of
from app.screening.content import CommentContent


@dataclass(slots=True)
class _Node:
    phrase: str | None = None
    following: dict[str, "_Node"] = field(default_factory=dict)


def find_phrase(phrases: tuple[str, ...], content: CommentContent) -> str | None:
    if not phrases:
        return None
    root = _trie(phrases)
    # An invisible character can stand for a phrase's space. It cannot cut a single word out of an
    # innocent one, as a soft hyphen would.
    found = (_find(root, words, fewest) for fewest, words in enumerate(content.readings, start=1))
    return next(filter(None, found), None)


def _find(root: _Node, words: list[str], fewest_words: int) -> str | None:
    for start, first in enumerate(words):
        node, end = root.following.get(first), start + 1
        while node:
            if node.phrase and end - start >= fewest_words:
                return node.phrase
            node, end = node.following.get(words[end]) if end < len(words) else None, end + 1
    return None


@lru_cache(maxsize=256)
def _trie(phrases: tuple[str, ...]) -> _Node:
    root = _Node()
    for phrase in phrases:
        node = root
        for word in words_of(phrase):
            node = node.following.setdefault(word, _Node())
        node.phrase = phrase
    return root
