"""Finds any of a site's phrases among a comment's words, in one pass however many there are."""

from dataclasses import dataclass, field
from functools import lru_cache

from app.domain.moderation.words import words_of
from app.screening.content import CommentContent


@dataclass(slots=True)
class _TrieNode:
    phrase: str | None = None
    children: dict[str, "_TrieNode"] = field(default_factory=dict)


def find_phrase(phrases: tuple[str, ...], content: CommentContent) -> str | None:
    if not phrases:
        return None
    root = _trie(phrases)
    # The second word list has invisible characters as spaces, since one can stand for a phrase's
    # space. Only phrases of two or more words match there, or a soft hyphen could cut a listed word
    # out of an innocent one.
    matches = (
        _find(root, words, min_words) for min_words, words in enumerate(content.word_lists, start=1)
    )
    return next(filter(None, matches), None)


def _find(root: _TrieNode, words: list[str], min_words: int) -> str | None:
    for start, first in enumerate(words):
        node, end = root.children.get(first), start + 1
        while node:
            if node.phrase and end - start >= min_words:
                return node.phrase
            node, end = node.children.get(words[end]) if end < len(words) else None, end + 1
    return None


@lru_cache(maxsize=256)
def _trie(phrases: tuple[str, ...]) -> _TrieNode:
    root = _TrieNode()
    for phrase in phrases:
        node = root
        for word in words_of(phrase):
            node = node.children.setdefault(word, _TrieNode())
        node.phrase = phrase
    return root
