"""What one viewer alone sees of a thread: their hidden comments, and what they did under a shadow
ban. It is laid over the public rows, so that lists and counts look to them as they should.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

from app.domain.comments.records import Comment, State, Thread, Vote
from app.domain.comments.siblings import SiblingPageRequest
from app.domain.comments.sorts import sort_key
from app.domain.questions.records import QuestionText


class ShadowEdit(NamedTuple):
    body: str
    body_html: str
    edited_at: datetime


class ShadowVote(NamedTuple):
    vote: Vote
    # The viewer's earlier vote, which the public counts still have.
    counted: Vote


@dataclass
class Overlay:
    shadowed_comments: int = 0
    question: Comment | None = None
    edits: dict[int, ShadowEdit] = field(default_factory=dict)
    votes: dict[int, ShadowVote] = field(default_factory=dict)
    # By parent and number: the comments that only this viewer's lists have.
    extra: dict[int | None, dict[int, Comment]] = field(default_factory=lambda: defaultdict(dict))

    def add_to_lists(self, comment: Comment) -> None:
        """Takes each of the viewer's hidden comments, and each of their ancestors."""
        if comment.is_question:
            self.question = comment
        elif not comment.listed:
            self.extra[comment.parent][comment.number] = comment

    def over_thread(self, thread: Thread) -> Thread:
        if self.question and self.question.state is State.PUBLISHED:
            thread = thread._replace(
                title=QuestionText.of(self.over(self.question).body or "").title
            )
        return thread._replace(
            comment_count=thread.comment_count + self.shadowed_comments,
            top_level_count=thread.top_level_count + len(self.extra.get(None, ())),
        )

    def over_scan(self, slice: SiblingPageRequest, scanned: list[Comment]) -> list[Comment]:
        """From the public's first rows of a slice to the viewer's, in the order of reading."""
        siblings, _, after, before, from_end = slice
        key = partial(sort_key, sort=siblings.sort)
        merged = {
            number: comment
            for number, comment in self.extra.get(siblings.parent, {}).items()
            if not (after and key(comment) >= after.key)
            and not (before and key(comment) <= before.key)
        } | {comment.number: comment for comment in scanned}
        in_order = sorted(merged.values(), key=key, reverse=not from_end)
        return list(map(self.over, in_order[: slice.rows_needed]))

    def over(self, comment: Comment) -> Comment:
        number = comment.number
        if number in self.extra:
            comment = comment._replace(reply_count=comment.reply_count + len(self.extra[number]))
        if number in self.extra.get(comment.parent, ()):
            comment = comment._replace(listed=True, was_public=True)
        if (edit := self.edits.get(number)) and comment.body:
            comment = comment._replace(**edit._asdict(), revision=comment.revision + 1)
        if shadow := self.votes.get(number):
            comment = comment.with_vote(shadow.vote, shadow.counted)
        return comment
