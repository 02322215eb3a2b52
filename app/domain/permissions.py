"""Who may do what. Actions enforce these, and the viewer fields report them."""

from datetime import UTC, datetime, timedelta

from app.domain.errors import Unauthenticated
from app.domain.identity import Viewer
from app.domain.records import Comment, State
from app.domain.visibility import is_author


def signed_in(viewer: Viewer | None) -> Viewer:
    if viewer is None:
        raise Unauthenticated("Sign in first: send a token as `Authorization: Bearer ...`.")
    return viewer


def can_comment(viewer: Viewer | None) -> bool:
    return viewer is not None


def can_vote(viewer: Viewer | None, comment: Comment) -> bool:
    return (
        viewer is not None and comment.state is State.PUBLISHED and not is_author(viewer, comment)
    )


def editable_until(viewer: Viewer | None, comment: Comment, window: timedelta) -> datetime | None:
    """When the viewer's time to edit ends. None if it has ended, or they never had any."""
    if not is_author(viewer, comment) or comment.state is State.REMOVED:
        return None
    deadline = comment.created_at + window
    return deadline if datetime.now(UTC) < deadline else None


def can_delete(viewer: Viewer | None, comment: Comment) -> bool:
    return is_author(viewer, comment)


def can_update_threads(viewer: Viewer) -> bool:
    return viewer.moderates
