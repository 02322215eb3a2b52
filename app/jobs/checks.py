"""The checks that run after a write. One that fails stays in its queue, and comes due again."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from functools import partial

from app.actions.moderation.verdicts import conclude_check
from app.domain.accounts.identity import Site
from app.domain.comments.records import State
from app.domain.errors import Unavailable
from app.domain.moderation.records import CheckKind
from app.domain.moderation.verdicts import Verdict
from app.jobs import scorers
from app.jobs.scorers import CheckedComment
from app.screening.model import LocalModel
from app.services import Services
from app.store.comments import comments
from app.store.moderation import checks

# A batch must be done before it comes due again, and the model can take seconds over a long text.
_BATCHES = {CheckKind.CLASSIFIER: 4, CheckKind.LINKS: 50, CheckKind.SITE_SCORER: 20}
_FIRST_DELAY = timedelta(seconds=15)
# With the delay doubling up to an hour, this is about a day.
_MAX_ATTEMPTS = 32

log = logging.getLogger(__name__)


# Takes comments of one site, and gives for each a verdict or what kept it from one.
Scorer = Callable[[Site, list[CheckedComment]], Awaitable[Sequence[Verdict | BaseException]]]


def check_jobs(
    services: Services, model: LocalModel
) -> dict[CheckKind, Callable[[], Awaitable[None]]]:
    by_kind: dict[CheckKind, Scorer] = {
        CheckKind.LINKS: partial(scorers.look_up_links, services),
        CheckKind.SITE_SCORER: partial(scorers.ask_site_scorer, services),
    }
    if services.settings.classifier:
        by_kind[CheckKind.CLASSIFIER] = partial(scorers.classify, services, model)
    return {kind: partial(_drain, services, kind, examine) for kind, examine in by_kind.items()}


async def _drain(services: Services, kind: CheckKind, examine: Scorer) -> None:
    while claimed := await checks.claim(services.db, kind, _BATCHES[kind], _FIRST_DELAY):
        found = await comments.with_threads(services.db, {check.comment for check in claimed})
        by_site = defaultdict(list)
        for check in claimed:
            subject = (
                CheckedComment(check, *found[check.comment]) if check.comment in found else None
            )
            if subject and _is_current(subject):
                by_site[check.site_slug].append(subject)
            else:
                await checks.finish(services.db, check)
        await asyncio.gather(*(_run(services, examine, *pair) for pair in by_site.items()))


def _is_current(subject: CheckedComment) -> bool:
    check, _, comment = subject
    return comment.revision == check.revision and comment.state in (State.PUBLISHED, State.PENDING)


async def _run(
    services: Services, examine: Scorer, slug: str, subjects: list[CheckedComment]
) -> None:
    try:
        outcomes = await examine(await services.auth.site(slug), subjects)
    except Unavailable:
        raise
    except Exception as error:
        outcomes = [error for _ in subjects]
    failure = None
    for (check, _, _), outcome in zip(subjects, outcomes, strict=True):
        if isinstance(outcome, Verdict):
            await conclude_check(services, check, outcome)
        else:
            failure = outcome
            if check.attempts >= _MAX_ATTEMPTS:
                await checks.finish(services.db, check)
    if failure:
        log.warning("A %s check of site %s failed: %s", subjects[0].check.kind, slug, failure)
