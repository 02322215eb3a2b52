"""What the classifier learns from."""

from typing import NamedTuple

LABELS = ("toxicity", "spam")


class Example(NamedTuple):
    text: str
    is_positive: bool
    # The example's origin, such as a web page. Examples of one source are held out together.
    source: str = ""
