"""Lists and searches across a site's threads."""

from typing import NamedTuple

from app.database.pool import Session
from app.database.statements import comment_id_in, query
from app.domain import limits
from app.domain.accounts.identity import Viewer
from app.domain.comments.visibility import sees_all_hidden
from app.domain.events import LOG_KEYS
from app.domain.ids import CommentId
from app.domain.pagination import PageRequest
from app.store import pagination

# These only keep pages full. What is shown still goes through `domain/visibility.py`.
PUBLIC = "(state = 'published' AND NOT shadowed)"
_READABLE = f"""body IS NOT NULL
    AND ({PUBLIC} OR :sees_all OR (author_id = :viewer_id AND state <> 'removed'))"""
# The expression of the index `comments_by_words`.
_WORDS = "to_tsvector('english', left(body, 20000))"
# That of `questions_by_title`.
TITLE = r"split_part(body, E'\n', 1)"
_TITLE_FIRST = f"setweight(to_tsvector('english', {TITLE}), 'A') || {_WORDS}"
_IN_TOPIC = "AND thread_id IN (SELECT thread_id FROM question_topics WHERE topic_id = :topic_id)"


class SearchScope(NamedTuple):
    site_id: int
    viewer: Viewer | None
    thread_id: int | None = None
    author_id: int | None = None
    only_questions: bool = False
    topic_id: int | None = None

    @property
    def pieces(self) -> dict[str, str]:
        narrowed = [name for name in ("thread_id", "author_id") if getattr(self, name) is not None]
        scope = [f"AND {name} = :{name}" for name in narrowed]
        scope += ["AND number = 0"] * self.only_questions + [_IN_TOPIC] * bool(self.topic_id)
        return {"readable": _READABLE, "scope": " ".join(scope)}

    @property
    def parameters(self) -> dict[str, object]:
        viewer_id = self.viewer.user.id if self.viewer else None
        return {**self._asdict(), "viewer_id": viewer_id, "sees_all": sees_all_hidden(self.viewer)}


async def recent_comments(
    db: Session, among: SearchScope, page_request: PageRequest
) -> pagination.KeyedItems[CommentId]:
    reading = query("recent_comments", **among.pieces)
    return await pagination.read(db, reading, page_request, comment_id_in, **among.parameters)


async def search(
    db: Session, text: str, among: SearchScope, page_request: PageRequest
) -> pagination.KeyedItems[CommentId]:
    weighted = _TITLE_FIRST if among.only_questions else _WORDS
    searching = query("search_comments", words=_WORDS, weighted_words=weighted, **among.pieces)
    given = {"text": text, "most_ranked": limits.RANKED_MATCHES, **among.parameters}
    return await pagination.read(db, searching, page_request, comment_id_in, **given)


async def recent_threads(
    db: Session, site_id: int, page_request: PageRequest
) -> pagination.KeyedItems[int]:
    given = {"site_id": site_id, "logs": LOG_KEYS}
    return await pagination.read(
        db, query("recent_threads"), page_request, lambda row: row["id"], **given
    )


async def users_named(
    db: Session, site_id: int, name: str, page_request: PageRequest
) -> pagination.KeyedItems[int]:
    given = {"site_id": site_id, "name": name}
    return await pagination.read(
        db, query("users_by_name"), page_request, lambda row: row["id"], **given
    )
