"""The quick check inside every post and edit. docs/moderation.md lists these scores."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.accounts.identity import User
from app.domain.accounts.standing import Standing
from app.domain.comments.markdown import render_markdown
from app.domain.moderation.domain_names import closest_listed
from app.domain.moderation.policy import Policy, Premoderation
from app.domain.moderation.verdicts import Route, Signal, SignalKind, Verdict
from app.domain.questions.records import render_question
from app.screening.content import CommentContent
from app.screening.phrases import find_phrase

_BANNED_SCORE = 1.0
_WATCHED_SCORE = 0.5
# Scores that add up, as for links, stop here: alone they can hold a comment but not remove it.
_MAX_CUMULATIVE_SCORE = 0.9
_BASE_SCORE = 0.2
_SCORE_PER_LINK = 0.1
_SCORE_PER_REPEAT = 0.2
# An author's removal rate is smoothed as if everybody began with this many published comments.
_PRIOR_PUBLISHED = 2


class ScreenedText(NamedTuple):
    """A body, with everything that can be worked out from it before the write takes its locks."""

    body: str
    html: str
    signals: list[Signal]
    fingerprint: int | None
    has_hosts: bool


def screen_text(body: str, policy: Policy, is_question: bool = False) -> ScreenedText:
    """Renders and scores a body. Hostile Markdown is slow, so keep this off the event loop."""
    html = render_question(body) if is_question else render_markdown(body)
    content = CommentContent.of(html)
    signals = list(text_signals(content, policy))
    return ScreenedText(body, html, signals, content.fingerprint, bool(content.hosts))


def text_signals(content: CommentContent, policy: Policy) -> Iterator[Signal]:
    if phrase := find_phrase(policy.banned_phrases, content):
        yield Signal(SignalKind.BANNED_PHRASE, _BANNED_SCORE, phrase)
    if phrase := find_phrase(policy.watched_phrases, content):
        yield Signal(SignalKind.WATCHED_PHRASE, _WATCHED_SCORE, phrase)
    if not content.hosts:
        return
    allowed, blocked = set(policy.allowed_domains), set(policy.blocked_domains)
    known = allowed | blocked
    closest = {host: closest_listed(host, known) for host in content.hosts}
    if found := blocked.intersection(closest.values()):
        yield Signal(SignalKind.BLOCKED_DOMAIN, _BANNED_SCORE, min(found))
    links = sum(closest[host] not in allowed for host in content.links)
    if links > policy.max_links:
        score = _cumulative_score(links - policy.max_links, _SCORE_PER_LINK)
        yield Signal(SignalKind.MANY_LINKS, score, f"links: {links}")


def judge(text: ScreenedText, author: User, standing: Standing, policy: Policy) -> Verdict:
    """Combines the text's signals, the author's standing and premoderation into a verdict."""
    verdict = Verdict.of_all([*text.signals, *_author_signals(text, standing)], policy)
    if policy.premoderation is Premoderation.ALL:
        return verdict.at_least(Route.HOLD, SignalKind.PREMODERATION, "every comment")
    if (author.is_guest or policy.premoderation is Premoderation.FIRST) and not standing.published:
        return verdict.at_least(Route.HOLD, SignalKind.PREMODERATION, "first comment")
    return verdict


def _author_signals(text: ScreenedText, standing: Standing) -> Iterator[Signal]:
    if text.fingerprint is not None and (copies := standing.fingerprints.count(text.fingerprint)):
        yield Signal(
            SignalKind.REPEAT,
            _cumulative_score(copies, _SCORE_PER_REPEAT),
            f"earlier copies: {copies}",
        )
    removed, total = standing.removed, standing.removed + standing.published
    if (
        score := round(_MAX_CUMULATIVE_SCORE * removed / (total + _PRIOR_PUBLISHED), 3)
    ) >= _BASE_SCORE:
        yield Signal(SignalKind.RECORD, score, f"removed: {removed} of {total}")


def _cumulative_score(count: int, increment: float) -> float:
    return round(min(_BASE_SCORE + count * increment, _MAX_CUMULATIVE_SCORE), 3)
