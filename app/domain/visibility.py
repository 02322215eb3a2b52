"""The one rule for who may see a comment. Every way out of the server goes through it."""

from app.domain.identity import Viewer
from app.domain.records import Comment, State


def is_public(state: State, shadowed: bool) -> bool:
    return state is State.PUBLISHED and not shadowed


def is_author(viewer: Viewer | None, comment: Comment) -> bool:
    return viewer is not None and comment.author is not None and comment.author.id == viewer.user.id


def can_find(viewer: Viewer | None, comment: Comment) -> bool:
    """What was ever public stays addressable, if only as a placeholder."""
    return comment.was_public or is_author(viewer, comment) or _moderates(viewer)


def can_read(viewer: Viewer | None, comment: Comment) -> bool:
    """Whether the viewer gets the text and the author, rather than a placeholder."""
    return (
        is_public(comment.state, comment.shadowed)
        or (is_author(viewer, comment) and comment.state is not State.REMOVED)
        or _moderates(viewer)
    )


def sees_only_public(viewer: Viewer | None) -> bool:
    """Whether the two rules above give this viewer just what they give an anonymous one."""
    return not _moderates(viewer)


def _moderates(viewer: Viewer | None) -> bool:
    return viewer is not None and viewer.moderates
