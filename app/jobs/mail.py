"""Sends notifications, and tells moderators of held comments."""

import asyncio
import logging

from app.delivery import emails, smtp
from app.domain.comments.visibility import can_read
from app.services import Services
from app.store.comments import comments
from app.store.job_runs import TimeSpan
from app.store.notifications import mail
from app.store.notifications.mail import PendingEmail, Recipient

log = logging.getLogger(__name__)


async def mail_notifications(services: Services) -> None:
    # One at a time, so that a letter that keeps failing takes no other's attempts.
    while letter := await mail.claim(services.db):
        try:
            await _mail_notification(services, letter)
        except OSError as error:
            log.warning("An email could not be sent, and will be tried again: %s", error)
            return
        await mail.finish(services.db, letter)


async def _mail_notification(services: Services, letter: PendingEmail) -> None:
    found = (await comments.with_threads(services.db, [letter.comment])).get(letter.comment)
    if (
        found
        and can_read(None, found[1])
        and (to := await mail.recipient(services.db, letter.user_id))
    ):
        site = await services.auth.site(to.site_slug)
        await _send(services, to, emails.about_comment(letter.kind, site, *found))


async def tell_moderators(services: Services, span: TimeSpan) -> None:
    for user_id, held in (await mail.moderators_to_tell(services.db, span)).items():
        if to := await mail.recipient(services.db, user_id):
            try:
                await _send(
                    services,
                    to,
                    emails.about_queue(to.site_slug, held, services.settings.base_url),
                )
            except OSError as error:
                log.warning("A notice to a moderator could not be sent: %s", error)


async def _send(services: Services, to: Recipient, content: emails.EmailContent) -> None:
    settings = services.settings
    assert settings.smtp_url
    assert settings.mail_from
    unsubscribe_url = f"{settings.base_url}/unsubscribe/{to.unsubscribe_secret}"
    if message := emails.compose(content, settings.mail_from, to.email, unsubscribe_url):
        await asyncio.to_thread(smtp.send, settings.smtp_url, message)
