"""Composes emails. What users wrote is escaped, so that it cannot inject headers or HTML."""

import re
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode

from app.domain.accounts.identity import DEFAULT_SITE, Site
from app.domain.comments.records import Comment, Thread
from app.domain.ids import comment_id
from app.domain.notifications.records import NotificationKind
from app.domain.text import is_web_url

_MAX_SUBJECT_PART_LENGTH = 80
_ADDRESS = re.compile(r"([\w.!#$%&'*+/^`{|}~=-]+)@([\w.-]+)", re.ASCII)
# Matches the host of a thread key that was made from a URL.
_HOST_IN_KEY = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+(?=[:/?#]|$)(:\d+)?")
_VERBS = {NotificationKind.REPLY: "replied to you", NotificationKind.MENTION: "mentioned you"}
_POLICY = SMTP.clone(refold_source="none", cte_type="7bit")


class EmailContent(NamedTuple):
    subject: str
    text: str
    html: str
    link: str | None


def about_comment(
    kind: NotificationKind, site: Site, thread: Thread, comment: Comment
) -> EmailContent:
    name = comment.author.name if comment.author else "Someone"
    title = _one_line(thread.title or thread.key)
    if kind is NotificationKind.ANSWER_REQUEST:
        subject = f"You are asked to answer: {title}"
    else:
        subject = f"{_one_line(name)} {_VERBS[kind]} on {title}"
    page_url = thread.url or _url_from_key(site, thread.key)
    link = page_url and f"{page_url.partition('#')[0]}#comment-{comment_id(*comment.id)}"
    html = f"<blockquote>{comment.body_html}</blockquote>"
    return EmailContent(subject, comment.body or "", html, link)


def about_queue(slug: str, held: int, public_url: str) -> EmailContent:
    """The notice of held comments. It quotes none, as its recipient's role may be out of date."""
    subject = f"{held:,} held {'comment is' if held == 1 else 'comments are'} waiting on {slug}"
    fragment = "" if slug == DEFAULT_SITE else f"#{urlencode({'site': slug})}"
    return EmailContent(subject, "", "", f"{public_url}/admin{fragment}")


def compose(
    content: EmailContent, sender: str, to: str, unsubscribe_url: str
) -> EmailMessage | None:
    """Builds the message. Returns None if `to`, a token's claim, is not one plain address."""
    if not (address := _ADDRESS.fullmatch(to)):
        return None
    message = EmailMessage(_POLICY)
    message["From"] = sender
    message["To"] = Address(username=address[1], domain=address[2])
    message["Subject"] = content.subject
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=message["From"].addresses[0].domain)
    message["Auto-Submitted"] = "auto-generated"
    # Set raw: a long link would otherwise be encoded for folding, and mail clients would ignore it.
    message.set_raw("List-Unsubscribe", f"<{unsubscribe_url}>")
    message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"

    links = {"Open it": content.link, "Stop these emails": unsubscribe_url}
    lines = [f"{label}: {url}" for label, url in links.items() if url]
    anchors = [f'<a href="{escape(url)}">{label}</a>' for label, url in links.items() if url]
    message.set_content(
        "\n\n".join(filter(None, [content.subject, content.text, *lines])), cte="base64"
    )
    html = f"<p>{escape(content.subject)}</p>{content.html}<p>{' · '.join(anchors)}</p>"
    message.add_alternative(html, subtype="html", cte="base64")
    return message


def _one_line(text: str) -> str:
    """Makes text safe for a subject. Mail software decodes `=?…?=`, even into a line break."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.replace("=?", "= ?").split())[:_MAX_SUBJECT_PART_LENGTH]


def _url_from_key(site: Site, key: str) -> str | None:
    """Turns a thread key into a URL, but only on the site's origins: any user can make up a key."""
    if not ((host := _HOST_IN_KEY.match(key)) and is_web_url(f"https://{key}")):
        return None
    schemes = (
        scheme for scheme in ("https", "http") if f"{scheme}://{host[0]}" in site.allowed_origins
    )
    return next((f"{scheme}://{key}" for scheme in schemes), None)
