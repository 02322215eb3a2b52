"""Who may do what. Actions enforce these, and the viewer fields report them."""

from datetime import UTC, datetime, timedelta

from app.domain.errors import Conflict, Forbidden, Locked, Unauthenticated
from app.domain.identity import DEFAULT_SITE, Role, Site, Viewer
from app.domain.integrations import Scope
from app.domain.records import Comment, State, Thread
from app.domain.standing import BanKind, Erasure, Standing
from app.domain.visibility import is_author, is_public


def signed_in(viewer: Viewer | None) -> Viewer:
    if viewer is None:
        raise Unauthenticated("Sign in first: send a token as `Authorization: Bearer ...`.")
    return viewer


def as_moderator(viewer: Viewer | None) -> Viewer:
    if not (viewer := signed_in(viewer)).moderates:
        raise Forbidden("Only a moderator can do this.")
    return viewer


def as_admin(viewer: Viewer | None) -> Viewer:
    if (viewer := signed_in(viewer)).role is not Role.ADMIN:
        raise Forbidden("Only an admin can do this.")
    return viewer


def as_operator(viewer: Viewer | None, site: Site) -> Viewer:
    viewer = as_admin(viewer)
    if site.slug != DEFAULT_SITE:
        raise Forbidden("Only an admin of the default site can do this.")
    return viewer


def as_partner(viewer: Viewer | None, scope: Scope) -> Viewer:
    if not ((viewer := signed_in(viewer)).moderates or (viewer.key and scope in viewer.key.scopes)):
        raise Forbidden(
            f"Only a moderator, or an API key with the scope {scope.name}, can do this."
        )
    return viewer


def as_owner(viewer: Viewer | None, user_id: int) -> Viewer:
    """For a user's personal data."""
    viewer = signed_in(viewer)
    if (viewer.user.id != user_id or viewer.key) and viewer.role is not Role.ADMIN:
        raise Forbidden("Only that user or an admin can do this.")
    return viewer


def admit(viewer: Viewer, standing: Standing) -> bool:
    """Refuses a user who may not write now. Returns whether they are shadow-banned."""
    if viewer.key and Scope.WRITE not in viewer.key.scopes:
        raise Forbidden("This API key does not have the scope WRITE.")
    if standing.erasure is Erasure.RUNNING:
        raise Conflict("This account is being erased. Try again shortly.")
    ban = BanKind.NONE if viewer.moderates else standing.ban.in_force
    if ban is BanKind.BAN:
        until = standing.ban.until and standing.ban.until.isoformat()
        raise Forbidden(f"You are banned{f' until {until}' if until else ''}.", bannedUntil=until)
    return ban is BanKind.SHADOW


def check_open(viewer: Viewer, thread: Thread, path: str) -> None:
    if is_locked_for(viewer, thread, path):
        raise Locked(f"This {'thread' if thread.locked else 'branch'} is locked.")


def is_locked_for(viewer: Viewer, thread: Thread, path: str) -> bool:
    """Whether the thread, or a branch that has this path, is closed to the viewer's words."""
    return (thread.locked or path.startswith(thread.locked_paths)) and not viewer.moderates


def can_comment(viewer: Viewer | None, thread: Thread, path: str = "") -> bool:
    return viewer is not None and not viewer.is_barred and not is_locked_for(viewer, thread, path)


def takes_replies_from(viewer: Viewer | None, comment: Comment) -> bool:
    """A moderator finds every comment, but a public reply would give away a hidden one."""
    return comment.was_public or is_author(viewer, comment)


def can_reply(viewer: Viewer | None, thread: Thread, comment: Comment) -> bool:
    return can_comment(viewer, thread, comment.path) and takes_replies_from(viewer, comment)


def can_judge(viewer: Viewer | None, comment: Comment) -> bool:
    """By a vote or a report."""
    return (
        viewer is not None
        and not viewer.is_barred
        and is_public(comment.state, comment.shadowed)
        and not is_author(viewer, comment)
    )


def editable_until(viewer: Viewer | None, comment: Comment, window: timedelta) -> datetime | None:
    """When the viewer's time to edit ends. None if it has ended, or they never had any."""
    if not is_author(viewer, comment) or comment.state is State.REMOVED:
        return None
    deadline = comment.created_at + window
    return deadline if datetime.now(UTC) < deadline else None


def can_delete(viewer: Viewer | None, comment: Comment) -> bool:
    return is_author(viewer, comment)
