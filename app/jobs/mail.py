"""The jobs that email notifications to users, and notices of held comments to moderators."""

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
    # Claim one at a time, so that an email that keeps failing uses up no other's attempts.
    while pending := await mail.claim(services.db):
        try:
            await _mail_notification(services, pending)
        except OSError as error:
            log.warning("An email could not be sent, and will be tried again: %s", error)
            return
        await mail.finish(services.db, pending)


async def _mail_notification(services: Services, pending: PendingEmail) -> None:
    found = (await comments.with_threads(services.db, [pending.comment])).get(pending.comment)
    if (
        found
        and can_read(None, found[1])
        and (recipient := await mail.recipient(services.db, pending.user_id))
    ):
        site = await services.auth.site(recipient.site_slug)
        await _send(services, recipient, emails.about_comment(pending.kind, site, *found))


async def tell_moderators(services: Services, span: TimeSpan) -> None:
    for user_id, held in (await mail.moderators_to_notify(services.db, span)).items():
        if recipient := await mail.recipient(services.db, user_id):
            try:
                await _send(
                    services,
                    recipient,
                    emails.about_queue(recipient.site_slug, held, services.settings.base_url),
                )
            except OSError as error:
                log.warning("A notice to a moderator could not be sent: %s", error)


async def _send(services: Services, recipient: Recipient, content: emails.EmailContent) -> None:
    settings = services.settings
    assert settings.smtp_url
    assert settings.mail_from
    unsubscribe_url = f"{settings.base_url}/unsubscribe/{recipient.unsubscribe_secret}"
    if message := emails.compose(content, settings.mail_from, recipient.email, unsubscribe_url):
        await asyncio.to_thread(smtp.send, settings.smtp_url, message)
