"""Who finds a comment, who reads its text, and who reads its history."""

import pytest

from app.domain.comments.records import State
from app.domain.comments.visibility import can_find, can_read, can_read_history, placeholder_state
from tests.unit.builders import ADMIN, AUTHOR, MODERATOR, READER, comment, held, shadowed

VIEWERS = {"anonymous": None, "reader": READER, "author": AUTHOR, "mod": MODERATOR, "admin": ADMIN}
STAFF = {"mod", "admin"}
AUTHOR_AND_STAFF = STAFF | {"author"}
EVERYONE = set(VIEWERS)


@pytest.mark.parametrize(
    ("subject", "finds", "reads", "reads_history"),
    [
        (comment(), EVERYONE, EVERYONE, AUTHOR_AND_STAFF),
        (held(), AUTHOR_AND_STAFF, AUTHOR_AND_STAFF, AUTHOR_AND_STAFF),
        (held(was_public=True), EVERYONE, AUTHOR_AND_STAFF, AUTHOR_AND_STAFF),
        (shadowed(), AUTHOR_AND_STAFF, AUTHOR_AND_STAFF, AUTHOR_AND_STAFF),
        (comment(state=State.REMOVED), EVERYONE, STAFF, STAFF),
        (held(state=State.REMOVED), AUTHOR_AND_STAFF, STAFF, STAFF),
        (comment(state=State.DELETED, author=None), EVERYONE, STAFF, STAFF),
        (held(state=State.DELETED, author=None), STAFF, STAFF, STAFF),
    ],
)
def test_who_sees_a_comment(subject, finds, reads, reads_history):
    def allowed_by(rule):
        return {name for name, viewer in VIEWERS.items() if rule(viewer, subject)}

    assert allowed_by(can_find) == finds
    assert allowed_by(can_read) == reads
    assert allowed_by(can_read_history) == reads_history


@pytest.mark.parametrize(
    ("subject", "state"),
    [
        (held(), State.PENDING),
        (comment(state=State.DELETED), State.DELETED),
        (comment(state=State.REMOVED), State.REMOVED),
        (shadowed(), State.REMOVED),
    ],
)
def test_a_placeholder_shows_its_state_but_never_a_shadow_ban(subject, state):
    assert placeholder_state(subject) is state
