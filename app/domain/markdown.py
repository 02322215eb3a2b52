"""Markdown to sanitised HTML. Slow on hostile text, so callers keep it off the event loop."""

import html
import re
from typing import Any, cast

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

from app.domain.text import is_blank

# Empty table cells can turn a short text into megabytes.
_LONGEST_HTML = 200_000

_TEXT_BLOCKS = {"p", "li", "th", "td", "h1", "h2", "h3", "h4", "h5", "h6"}
_OTHER_BLOCKS = {"blockquote", "ul", "ol", "pre", "hr", "table", "thead", "tbody", "tr"}
_INLINES = {"a", "br", "code", "em", "s", "strong"}
_TAG = re.compile(r"<[^>]*>")

# No link definitions: they would swallow a line such as "[Edit]: typo".
_parser = (
    MarkdownIt("commonmark", {"html": False, "linkify": True, "breaks": True})
    .enable(["linkify", "strikethrough", "table"])
    .disable("reference")
)
# Otherwise file names such as main.py become links.
cast(Any, _parser.linkify).set({"fuzzy_link": False})
_cleaner = nh3.Cleaner(
    tags=_TEXT_BLOCKS | _OTHER_BLOCKS | _INLINES,
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    set_tag_attribute_values={tag: {"dir": "auto"} for tag in _TEXT_BLOCKS},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="nofollow ugc noopener noreferrer",
)


def _image_as_link(renderer: object, tokens: list[Token], index: int, *_: object) -> str:
    """An image would tell a stranger's server who reads the page."""
    address = str(tokens[index].attrs["src"])
    return f'<a href="{html.escape(address)}">{html.escape(tokens[index].content or address)}</a>'


_parser.add_render_rule("image", _image_as_link)


def render_markdown(source: str) -> str:
    tokens = _parser.parse(source)
    rendered: str = _parser.renderer.render(tokens, _parser.options, {})
    # The parser drops what is nested too deeply, and makes "42." an empty list item.
    loses_text = any(
        token.level >= _parser.options["maxNesting"] - 1 for token in tokens
    ) or is_blank(html.unescape(_TAG.sub("", rendered)))
    if loses_text or len(rendered) > _LONGEST_HTML:
        rendered = "<p>{}</p>".format(html.escape(source).replace("\n", "<br>"))
    return _cleaner.clean(rendered).rstrip()
