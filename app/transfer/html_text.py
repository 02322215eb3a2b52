"""Turns the HTML of other systems' comments into Markdown that renders much the same."""

import re
from functools import lru_cache

import nh3
from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

from app.domain.text import is_blank, unescaped

_OPTIONS = ConversionOptions(
    bullets="-",
    escape_asterisks=True,
    escape_underscores=True,
    escape_misc=True,
    extract_metadata=False,
    # Preprocessing is meant for whole web pages, and drops what it takes for navigation.
    preprocessing=PreprocessingOptions(enabled=False),
)
_BLOCKS = "p|div|blockquote|pre|ul|ol|li|table|thead|tbody|tr|th|td|h[1-6]|hr|dl|dt|dd"
# The tags that Markdown can express. Other tags are stripped, and their text stays.
_TAGS = {
    *_BLOCKS.replace("|h[1-6]", "|h1|h2|h3|h4|h5|h6").split("|"),
    *("a", "b", "strong", "i", "em", "s", "del", "strike", "code", "br", "img"),
}
_ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}

# These patterns run on sanitised HTML, where every tag is closed and every other `<` is escaped.
_LINE_ENDS = re.compile(
    rf"(<pre>.*?</pre>|(?:(?<!\s)\s++)?</?(?:{_BLOCKS}|br)\b[^>]*>\s*|<[^>]*>)|(\n\s*)", re.S
)
_BARE_URL = re.compile(
    r"(<(a|code|pre)\b.*?</\2>|<[^>]*>)"
    r"|https?://(?:(?!&[lg]t;|&nbsp;)[!#-'*-;=?-~]|\([!#-'*-;=?-~]*\))+(?<![.,:;!?'*])",
    re.S,
)
_TAG = re.compile("<[^>]*>")
_PARAGRAPH_BREAK = re.compile(r"(?:<br>\s*){2,}")
# Matches words, single spaces, and punctuation that means nothing to HTML or Markdown.
_PROSE = r"""(?=[^\W\d_])(?:[^\W_]++|[.,;:!?'"()%$\u2019\u201c\u201d\u3002\uff0c]| (?![ <]|\Z))++"""
_ONLY_PROSE = re.compile(f"(?:<p>{_PROSE}</p>)++|{_PROSE}")
# The converter drops content that is nested too deeply, so deeper HTML loses its tags instead.
_MAX_DEPTH = 40


def markdown_from(html: str, *, base_url: str = "", keep_line_breaks: bool = False) -> str | None:
    """Converts HTML, or returns None if it is blank. `keep_line_breaks` treats newlines as <br>."""
    # Most comments are Markdown as they stand, and the converter is slow to start.
    if _ONLY_PROSE.fullmatch(html):
        prose = html.removeprefix("<p>").removesuffix("</p>").replace("</p><p>", "\n\n")
        return None if is_blank(prose) else prose
    html = _cleaner(base_url).clean(html)
    if _is_too_deep(html):
        html = _TAG.sub(" ", html)
    if keep_line_breaks and "\n" in html:
        html = _LINE_ENDS.sub(lambda match: match[1] or "<br>" * match[2].count("\n"), html)
    html = _PARAGRAPH_BREAK.sub("<p></p>", html) if "<pre>" not in html else html
    if "://" in html:
        # Left as text, an address would get its `_` and `=` escaped, and lead elsewhere.
        html = _BARE_URL.sub(lambda match: match[1] or f'<a href="{match[0]}">{match[0]}</a>', html)
    markdown = (convert(html, _OPTIONS).content or "").strip()
    return None if is_blank(unescaped(markdown)) else markdown


def _is_too_deep(html: str) -> bool:
    if html.count("</") <= _MAX_DEPTH:
        return False
    depth = 0
    for tag in _TAG.findall(html):
        depth += -1 if tag.startswith("</") else not tag.startswith(("<br", "<hr", "<img"))
        if depth > _MAX_DEPTH:
            return True
    return False


@lru_cache(maxsize=8)
def _cleaner(base_url: str) -> nh3.Cleaner:
    """Returns the sanitiser, which also closes tags as browsers do, such as Hacker News's `<p>`."""
    return nh3.Cleaner(
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        link_rel=None,
        url_schemes={"http", "https", "mailto"},
        url_relative=("rewrite_with_base", base_url) if base_url else "deny",
    )
