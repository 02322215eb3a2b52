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

_BANNED = 1.0
_WATCHED = 0.5
# What adds up, such as links, stops here: alone it can hold a comment but not remove it.
_CEILING = 0.9
_BASE = 0.2
_EACH_LINK = 0.1
_EACH_REPEAT = 0.2
# As if everybody began with so many published comments.
_GOOD_FAITH = 2


class ScreenedText(NamedTuple):
    """A body, with all that can be told of it before the write's locks are taken."""

    body: str
    html: str
    signals: list[Signal]
    fingerprint: int | None
    names_hosts: bool


def screen_text(body: str, policy: Policy, is_question: bool = False) -> ScreenedText:
    """Slow on hostile Markdown, so callers keep it off the event loop."""
    html = render_question(body) if is_question else render_markdown(body)
    content = CommentContent.of(html)
    signals = list(text_signals(content, policy))
    return ScreenedText(body, html, signals, content.fingerprint, bool(content.hosts))


def text_signals(content: CommentContent, policy: Policy) -> Iterator[Signal]:
    if phrase := find_phrase(policy.banned_phrases, content):
        yield Signal(SignalKind.BANNED_PHRASE, _BANNED, phrase)
    if phrase := find_phrase(policy.watched_phrases, content):
        yield Signal(SignalKind.WATCHED_PHRASE, _WATCHED, phrase)
    if not content.hosts:
        return
    allowed, blocked = set(policy.allowed_domains), set(policy.blocked_domains)
    known = allowed | blocked
    closest = {host: closest_listed(host, known) for host in content.hosts}
    if found := blocked.intersection(closest.values()):
        yield Signal(SignalKind.BLOCKED_DOMAIN, _BANNED, min(found))
    links = sum(closest[host] not in allowed for host in content.links)
    if links > policy.max_links:
        score = _rising(links - policy.max_links, _EACH_LINK)
        yield Signal(SignalKind.MANY_LINKS, score, f"links: {links}")


def judge(text: ScreenedText, author: User, standing: Standing, policy: Policy) -> Verdict:
    verdict = Verdict.of_all([*text.signals, *_author_signals(text, standing)], policy)
    if policy.premoderation is Premoderation.ALL:
        return verdict.at_least(Route.HOLD, SignalKind.PREMODERATION, "every comment")
    if (author.is_guest or policy.premoderation is Premoderation.FIRST) and not standing.published:
        return verdict.at_least(Route.HOLD, SignalKind.PREMODERATION, "first comment")
    return verdict


def _author_signals(text: ScreenedText, standing: Standing) -> Iterator[Signal]:
    if text.fingerprint is not None and (copies := standing.fingerprints.count(text.fingerprint)):
        yield Signal(SignalKind.REPEAT, _rising(copies, _EACH_REPEAT), f"earlier copies: {copies}")
    removed, total = standing.removed, standing.removed + standing.published
    if (score := round(_CEILING * removed / (total + _GOOD_FAITH), 3)) >= _BASE:
        yield Signal(SignalKind.RECORD, score, f"removed: {removed} of {total}")


def _rising(count: int, each: float) -> float:
    return round(min(_BASE + count * each, _CEILING), 3)
