"""Markdown to sanitised HTML. Slow on hostile text, so callers keep it off the event loop."""

import html
import re

import nh3
from markdown_it import MarkdownIt

from app.domain.text import is_blank

# Link references and empty table cells can turn a short text into megabytes.
_LONGEST_HTML = 200_000

_TEXT_BLOCKS = {"p", "li", "th", "td", "h1", "h2", "h3", "h4", "h5", "h6"}
_OTHER_BLOCKS = {"blockquote", "ul", "ol", "pre", "hr", "table", "thead", "tbody", "tr"}
_INLINES = {"a", "br", "code", "em", "s", "strong"}
_TAG = re.compile(r"<[^>]*>")

# No images: they would tell a stranger's server who reads the page.
_parser = (
    MarkdownIt("commonmark", {"html": False, "linkify": True, "breaks": True})
    .enable(["linkify", "strikethrough", "table"])
    .disable("image")
)
_cleaner = nh3.Cleaner(
    tags=_TEXT_BLOCKS | _OTHER_BLOCKS | _INLINES,
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    set_tag_attribute_values={tag: {"dir": "auto"} for tag in _TEXT_BLOCKS},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="nofollow ugc noopener noreferrer",
)


def render_markdown(source: str) -> str:
    rendered: str = _parser.render(source)
    if len(rendered) > _LONGEST_HTML or is_blank(html.unescape(_TAG.sub("", rendered))):
        # Shown as typed. Otherwise an answer such as "42." would be an empty list item.
        rendered = "<p>{}</p>".format(html.escape(source).replace("\n", "<br>"))
    return _cleaner.clean(rendered).rstrip()
