"""Stores, lists and finds questions. A question's text is comment 0 of its thread."""

from app.database.pool import Session, Transaction
from app.database.statements import query, sql, variant
from app.domain.comments.listing import ListingNode
from app.domain.comments.records import Thread
from app.domain.comments.thread_keys import key_digest
from app.domain.comments.visibility import is_public
from app.domain.pagination import PageRequest
from app.domain.questions.records import Closer
from app.store import pagination
from app.store.comments import comments
from app.store.comments.comments import Draft, NewComment
from app.store.comments.search import SearchScope

_MAX_WORDS = 12
_CANDIDATES_PER_TERM = 100
_MAX_MATCHES_OF_ALL_WORDS, _MAX_MATCHES_OF_ONE_WORD = 10_000, 300
_MIN_PREFIX_LENGTH = 3
# A statement for each number of words in the title.
_SIMILAR = {
    words: variant(
        "similar_questions",
        candidates=" UNION ".join(
            sql("titles_with_term", term=term, max_matches=str(matches))
            for term, matches in [
                (":all_words", _MAX_MATCHES_OF_ALL_WORDS),
                *((f":word{index}", _MAX_MATCHES_OF_ONE_WORD) for index in range(words)),
            ]
        ),
    )
    for words in range(1, _MAX_WORDS + 1)
}


async def add(db: Transaction, thread: Thread, draft: Draft) -> None:
    """Stores a question's own text, which is in no list and no count."""
    node = ListingNode.of_question(is_public(draft.state, draft.shadowed))
    await comments.add(db, thread, NewComment(draft, node))
    await sync_title(db, thread.id)


async def sync_title(db: Transaction, thread_id: int) -> bool:
    """Updates the thread's copy of its question's title. Returns whether the title changed."""
    return bool(await db.fetch(query("sync_question_title"), thread_id=thread_id))


async def close(db: Transaction, thread_id: int, closed_by: Closer | None) -> None:
    await db.fetch(query("close_question"), id=thread_id, closed_by=closed_by)


async def duplicate(db: Session, target: Thread, key: str) -> int | None:
    """The id of the question that had this key and was merged into `target`, if any."""
    digest = key_digest(target.site_id, key)
    rows = await db.fetch(query("duplicate_by_digest"), target=target.id, digest=digest)
    return rows[0]["id"] if rows else None


async def unpin_answers(db: Transaction, thread_id: int) -> list[int]:
    return [row["number"] for row in await db.fetch(query("unpin_answers"), thread_id=thread_id)]


async def newest(
    db: Session, scope: SearchScope, page_request: PageRequest
) -> pagination.KeyedItems[int]:
    """A page of questions' thread ids, newest first."""
    name = "questions_of_site" if scope.topic_id is None else "questions_of_topic"
    statement = query(name)
    return await pagination.read(
        db, statement, page_request, lambda row: row[1], **scope.parameters
    )


async def similar(
    db: Session, title: str, scope: SearchScope, page_request: PageRequest
) -> pagination.KeyedItems[int]:
    """A page of the thread ids of the questions whose titles are like this one, best first."""
    stems = [row[0] for row in await db.fetch(query("stems_of_title"), title=title)][:_MAX_WORDS]
    if not stems:
        return []
    words = ["'{}'".format(stem.replace("\\", "\\\\").replace("'", "''")) for stem in stems]
    if title[-1].isalnum() and len(stems[-1]) >= _MIN_PREFIX_LENGTH:
        words[-1] += ":*"  # The last word may be unfinished, so match it as a prefix.
    terms = {"all_words": " & ".join(words)} | {f"word{n}": word for n, word in enumerate(words)}
    return await pagination.read(
        db,
        _SIMILAR[len(words)],
        page_request,
        lambda row: row[1],
        any_word=" | ".join(words),
        max_per_term=_CANDIDATES_PER_TERM,
        **terms,
        **scope.parameters,
    )
