"""Where SQL has to repeat a rule of `app/domain`, the two agree."""

from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.database import statements
from app.domain.accounts.identity import Role, User, Viewer
from app.domain.comments import visibility
from app.domain.comments.records import State
from app.domain.comments.thread_keys import normal_key
from app.domain.errors import BadInput
from app.domain.events import SiteLog
from app.domain.questions.records import QuestionText
from app.domain.text import is_blank

AUTHOR, STRANGER = User(1, "author", None), User(2, "stranger", None)
VIEWERS = [None, *(Viewer(user, role, 0) for user in (AUTHOR, STRANGER) for role in Role)]
# These rules read so few values that every case can be tried.
COMMENTS = [
    SimpleNamespace(state=state, shadowed=shadowed, author=author, body=body, shadow_body=edit)
    for state, shadowed, author, body, edit in product(
        State, (False, True), (AUTHOR, None), ("text", None), ("edit", None)
    )
]
ROW = "state text, shadowed boolean, author_id bigint, body text, shadow_body text"


async def sql_matches(sql, fragment, comment, viewer=None):
    """Whether a WHERE clause of the fragment would keep the comment's row."""
    condition = statements.sql(fragment).replace(":viewer_id", "$6").replace(":sees_all", "$7")
    columns = ", ".join(
        f"${index}::{type} AS {name}"
        for index, (name, type) in enumerate(map(str.split, ROW.split(", ")), start=1)
    )
    return await sql.fetchval(
        f"SELECT ({condition}) IS TRUE FROM (SELECT {columns}, $6::bigint, $7::boolean) AS comment",
        *(comment.state, comment.shadowed, comment.author and comment.author.id, comment.body),
        *(comment.shadow_body, viewer and viewer.user.id, visibility.sees_all_hidden(viewer)),
    )


async def test_is_public(sql):
    for comment in COMMENTS:
        expected = visibility.is_public(comment.state, comment.shadowed)
        assert await sql_matches(sql, "is_public", comment) == expected, comment


async def test_is_readable(sql):
    for comment, viewer in product(COMMENTS, VIEWERS):
        expected = comment.body is not None and visibility.can_read(viewer, comment)
        assert await sql_matches(sql, "is_readable", comment, viewer) == expected, (comment, viewer)


async def test_author_can_read(sql):
    for comment in (comment for comment in COMMENTS if comment.author):
        expected = visibility.can_read(Viewer(AUTHOR, Role.MEMBER, 0), comment)
        assert await sql_matches(sql, "author_can_read", comment) == expected, comment


async def test_is_in_overlay(sql):
    for comment in COMMENTS:
        is_public = visibility.is_public(comment.state, comment.shadowed)
        expected = not is_public or comment.shadow_body is not None
        assert await sql_matches(sql, "is_in_overlay", comment) == expected, comment


STORABLE = st.characters(codec="utf-8", exclude_characters="\0")


@given(body=st.text(STORABLE | st.sampled_from("\r\n\u2028")))
async def test_question_title(sql, body):
    title = f"SELECT {statements.sql('question_title')} FROM (SELECT $1::text AS body) AS comment"
    assert await sql.fetchval(title, body) == QuestionText.of(body).title


async def is_site_log(sql, key):
    fragment = statements.sql("is_site_log")
    return await sql.fetchval(f"SELECT {fragment} FROM (SELECT $1::text AS first_key) AS t", key)


async def test_is_site_log_holds_for_every_site_log(sql):
    for log in SiteLog:
        assert await is_site_log(sql, log.value)
        with pytest.raises(BadInput):
            normal_key(log.value)


@given(key=st.text(STORABLE | st.sampled_from(" \t\u3000")).filter(lambda key: not is_blank(key)))
async def test_is_site_log_holds_for_no_key_that_a_client_can_give(sql, key):
    assert not await is_site_log(sql, normal_key(key))
