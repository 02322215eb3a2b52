"""Made-up exports of Disqus, WordPress and Hacker News."""

from collections.abc import Mapping
from xml.sax.saxutils import escape

from tests.support.api import Json

DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
DISQUS = '<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">\n'
WORDPRESS = '<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/"><channel>\n'
BLOG = "https://blog.example"


def _elements(fields: Mapping[str, object], prefix: str = "") -> str:
    return "".join(
        f"<{prefix}{name}>{escape(str(value))}</{prefix}{name}>" for name, value in fields.items()
    )


def disqus(*parts: str) -> str:
    return f"{DECLARATION}{DISQUS}{''.join(parts)}</disqus>\n"


def disqus_thread(ref: int | str = 1, link: str = f"{BLOG}/a", **fields: object) -> str:
    fields = {"id": "", "link": link, "title": "", **fields}
    return f'<thread dsq:id="{ref}">{_elements(fields)}</thread>\n'


def disqus_post(
    id: int | str,
    parent: int | str | None = None,
    thread: int | str = 1,
    author: Mapping[str, object] | None = None,
    **fields: object,
) -> str:
    fields = {"message": f"<p>{id}</p>", "createdAt": "2012-07-04T12:00:00Z", **fields}
    author = author or {"name": "Reader", "username": "reader"}
    reply_to = f'<parent dsq:id="{parent}"/>' if parent else ""
    return (
        f'<post dsq:id="{id}">{_elements(fields)}<author>{_elements(author)}</author>'
        f'<thread dsq:id="{thread}"/>{reply_to}</post>\n'
    )


def wordpress(*items: str) -> str:
    blog = _elements({"base_blog_url": BLOG}, "wp:")
    return f"{DECLARATION}{WORDPRESS}{blog}\n{''.join(items)}</channel></rss>\n"


def wordpress_item(id: int | str, *comments: str, link: str | None = None, **fields: object) -> str:
    page = _elements({"title": f"Post {id}", "link": link or f"{BLOG}/?p={id}"})
    fields = {"post_id": id, "status": "publish", **fields}
    return f"<item>{page}{_elements(fields, 'wp:')}\n{''.join(comments)}</item>\n"


def wordpress_comment(id: int | str, parent: int | str | None = None, **fields: object) -> str:
    defaults = {"author": "Reader", "date_gmt": "2012-07-04 12:00:00", "content": id, "approved": 1}
    fields = {"id": id, "parent": parent or 0, **defaults, **fields}
    return f"<wp:comment>{_elements(fields, 'wp:comment_')}</wp:comment>\n"


def news_item(id: int, parent: int | None, *children: Json, **fields: object) -> Json:
    """Returns a Hacker News item, by default a comment."""
    defaults = {"type": "comment", "author": "reader", "text": f"<p>c{id}", "points": None}
    place = {"id": id, "parent_id": parent, "story_id": 1, "children": children}
    return {"created_at": "2012-07-04T12:00:00.000Z", **defaults, **place, **fields}
