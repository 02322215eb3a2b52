"""The names that each @mention in a comment's HTML may mean."""

import pytest

from app.domain.notifications.mentions import mentions_in


@pytest.mark.parametrize(
    ("html", "names"),
    [
        ("<p>Thanks, @ann</p>", [["ann"]]),
        ("<p>@Sam Jr. yes</p>", [["Sam Jr. yes", "Sam Jr.", "Sam Jr", "Sam"]]),
        ("<p>@ann @mary-jo_2</p>", [["ann"], ["mary-jo_2"]]),
        ("<p>@ann<br>\nhello</p>", [["ann"]]),
        ("<p>@<em>José</em></p>", [["José"]]),
        ("<p>@A&amp;B</p>", [["A&B", "A&", "A"]]),
        ("<p>ann@example.com, example.com/@ann and @ ann</p>", []),
        ("<p><code>@ann</code></p>", []),
        ('<p><a href="https://example.com">@ann</a></p>', []),
        ("<blockquote>\n<p>@ann</p>\n</blockquote>\n<p>@bob</p>", [["bob"]]),
    ],
)
def test_the_names_that_mentions_may_mean(html, names):
    assert mentions_in(html) == names


def test_only_the_first_ten_mentions_count():
    html = " ".join(f"@user{number}" for number in range(12))
    assert mentions_in(html) == [[f"user{number}"] for number in range(10)]
