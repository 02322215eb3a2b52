"""The emails that the server writes. Whatever users wrote stays text, in headers and in HTML."""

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

_LONGEST_IN_SUBJECT = 80
_ADDRESS = re.compile(r"([\w.!#$%&'*+/^`{|}~=-]+)@([\w.-]+)", re.ASCII)
# What a key looks like that was a URL.
_PAGE_KEY = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+(?=[:/?#]|$)(:\d+)?")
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
    where = _one_line(thread.title or thread.key)
    if kind is NotificationKind.ANSWER_REQUEST:
        subject = f"You are asked to answer: {where}"
    else:
        subject = f"{_one_line(name)} {_VERBS[kind]} on {where}"
    page = thread.url or _page_of(site, thread.key)
    link = page and f"{page.partition('#')[0]}#comment-{comment_id(*comment.id)}"
    html = f"<blockquote>{comment.body_html}</blockquote>"
    return EmailContent(subject, comment.body or "", html, link)


def about_queue(slug: str, held: int, public_url: str) -> EmailContent:
    """It has no comment's text, because the role that it goes by may be out of date."""
    subject = f"{held:,} held {'comment is' if held == 1 else 'comments are'} waiting on {slug}"
    fragment = "" if slug == DEFAULT_SITE else f"#{urlencode({'site': slug})}"
    return EmailContent(subject, "", "", f"{public_url}/admin{fragment}")


def compose(
    content: EmailContent, sender: str, to: str, unsubscribe_url: str
) -> EmailMessage | None:
    """None if `to`, which comes from a token, is not one plain address."""
    if not (address := _ADDRESS.fullmatch(to)):
        return None
    message = EmailMessage(_POLICY)
    message["From"] = sender
    message["To"] = Address(username=address[1], domain=address[2])
    message["Subject"] = content.subject
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=message["From"].addresses[0].domain)
    message["Auto-Submitted"] = "auto-generated"
    # Raw, or a long link would be encoded to fold it, and mail programs would not follow it.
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
    """Mail libraries and readers decode `=?…?=` in a header, even into a line break."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.replace("=?", "= ?").split())[:_LONGEST_IN_SUBJECT]


def _page_of(site: Site, key: str) -> str | None:
    """Any user can make up a key, so only one on the site's own origins becomes a link."""
    if not ((host := _PAGE_KEY.match(key)) and is_web_url(f"https://{key}")):
        return None
    schemes = (
        scheme for scheme in ("https", "http") if f"{scheme}://{host[0]}" in site.allowed_origins
    )
    return next((f"{scheme}://{key}" for scheme in schemes), None)
