"""The scorers of the checks after a write: the local model, domain lists and a site's own."""

import asyncio
from typing import NamedTuple

import orjson
from pydantic import BaseModel, Field, ValidationError

from app.delivery import outbound
from app.domain import limits
from app.domain.accounts.identity import Site
from app.domain.comments.records import Comment, Thread
from app.domain.ids import comment_id, user_id
from app.domain.moderation.domain_names import closest_listed, with_parents
from app.domain.moderation.verdicts import Route, Signal, SignalKind, Verdict
from app.domain.text import UNSTORABLE
from app.screening.content import CommentContent
from app.screening.model import LocalModel
from app.services import Services
from app.store.moderation import classifier_heads, domain_lists
from app.store.moderation.checks import Check

_LISTED_SCORE = 0.9


class CheckedComment(NamedTuple):
    """A queued check, with the comment to score and its thread."""

    check: Check
    thread: Thread
    comment: Comment


async def classify(
    services: Services, model: LocalModel, site: Site, items: list[CheckedComment]
) -> list[Verdict]:
    site_heads = await classifier_heads.of_site(services.db, site.id)
    texts = [item.comment.body or "" for item in items]
    # The model is wrong too often to remove anything, whatever a site's thresholds.
    return [
        Verdict.of_worst(signals, site.policy).at_most(Route.HOLD)
        for signals in await model.signals(texts, site_heads)
    ]


async def look_up_links(
    services: Services, site: Site, items: list[CheckedComment]
) -> list[Verdict]:
    allowed, verdicts = set(site.policy.allowed_domains), []
    for item in items:
        hosts = CommentContent.of(item.comment.body_html or "").hosts
        domains = {
            domain
            for host in hosts
            if not closest_listed(host, allowed)
            for domain in with_parents(host)
        }
        listed = sorted((await domain_lists.find(services.db, domains)).items())
        signals = [
            Signal(SignalKind.LISTED_DOMAIN, _LISTED_SCORE, f"{domain}, on the list {name}")
            for domain, name in listed[:1]
        ]
        verdicts.append(Verdict.of_worst(signals, site.policy))
    return verdicts


class _ScorerResponse(BaseModel, strict=True):
    score: float = Field(ge=0, le=1)
    reason: str | None = None


async def ask_site_scorer(
    services: Services, site: Site, items: list[CheckedComment]
) -> list[Verdict | BaseException]:
    async def ask(thread: Thread, comment: Comment) -> Verdict:
        url, token = site.policy.scorer_url, site.policy.scorer_token
        if url is None:
            return Verdict()
        request = {
            "commentId": comment_id(*comment.id),
            "revision": comment.revision,
            "threadKey": thread.key,
            "authorId": comment.author and user_id(comment.author.id),
            "body": comment.body,
        }
        headers = {"authorization": f"Bearer {token}"} if token else {}
        allow_private = services.settings.private_endpoints
        text = await outbound.post(url, orjson.dumps(request), headers, allow_private)
        try:
            response = _ScorerResponse.model_validate_json(text)
        except ValidationError:
            raise outbound.Unreachable("its answer has no `score` from 0 to 1") from None
        reason = response.reason and UNSTORABLE.sub("", response.reason)[: limits.NOTE_CHARACTERS]
        return Verdict.of_worst(
            [Signal(SignalKind.SITE_SCORER, response.score, reason)], site.policy
        )

    calls = (ask(item.thread, item.comment) for item in items)
    return await asyncio.gather(*calls, return_exceptions=True)
