"""Domain records with ordinary defaults, so that a test states only what matters to it."""

import math
from datetime import UTC, datetime

from app.domain.accounts.identity import Role, User, Viewer
from app.domain.comments.paths import path_under
from app.domain.comments.records import Comment, State, Thread
from app.domain.integrations.records import ApiKey

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
FAR_AHEAD = datetime(2999, 1, 1, tzinfo=UTC)

AUTHOR = Viewer(User(1, "Author", None), Role.MEMBER, math.inf)
READER = Viewer(User(2, "Reader", None), Role.MEMBER, math.inf)
MODERATOR = Viewer(User(3, "Moderator", None), Role.MODERATOR, math.inf)
ADMIN = Viewer(User(4, "Admin", None), Role.ADMIN, math.inf)


def key_viewer(*scopes):
    key = ApiKey(1, 5, "Partner", "hint", frozenset(scopes), 6_000, LONG_AGO, None)
    return Viewer(User(5, "Partner", None), Role.MEMBER, math.inf, key=key)


def thread(**fields):
    return Thread(site_id=1, first_key="key", key="key", digest=b"", epoch=0, id=1)._replace(
        **fields
    )


def comment(number=1, under=None, **fields):
    """A public comment by AUTHOR. Higher numbers are newer, and number 0 is a question."""
    return Comment(
        state=State.PUBLISHED,
        author=AUTHOR.user,
        thread_id=1,
        number=number,
        parent=under.number if under else None,
        depth=under.depth + 1 if under else 0,
        path=path_under(under.path if under else "", number) if number else "",
        shadowed=False,
        was_public=True,
        listed=True,
        pinned=False,
        locked=False,
        version=1,
        revision=1,
        body="text",
        body_html="<p>text</p>",
        idempotency_key=None,
        created_at=LONG_AGO,
        edited_at=None,
        reply_count=0,
        upvotes=0,
        downvotes=0,
        score=0,
        best_rank=0.0,
        hot_rank=0.0,
        controversy=0.0,
        seniority=-number,
    )._replace(**fields)


def held(number=1, under=None, **fields):
    """A comment that waits for a moderator, and has never been public."""
    hidden = {"state": State.PENDING, "was_public": False, "listed": False}
    return comment(number, under, **hidden | fields)


def shadowed(number=1, under=None, **fields):
    """A comment that was posted under a shadow ban."""
    return held(number, under, state=State.PUBLISHED, shadowed=True, **fields)
