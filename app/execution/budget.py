"""What one operation may use, counted as it runs. A guess from the query's shape would refuse
ordinary nested queries, whose worst case is millions of rows and whose real cost is hundreds.
"""

from app.domain import limits
from app.domain.errors import TooCostly


class Budget:
    def __init__(self) -> None:
        self.rows_left = limits.LOADED_ROWS
        self._comments_left = limits.ANSWER_COMMENTS
        self._values_left = limits.ANSWER_VALUES
        self._characters_left = limits.ANSWER_CHARACTERS

    def spend_rows(self, rows: int) -> None:
        self.rows_left -= rows
        if self.rows_left < 0:
            raise _overrun(f"loads more than {limits.LOADED_ROWS:,} comments")

    # Aliases and cycles in the schema can repeat a few loaded rows without end.
    def spend_comments(self, comments: int) -> None:
        self._comments_left -= comments
        if self._comments_left < 0:
            raise _overrun(f"returns more than {limits.ANSWER_COMMENTS:,} comments")

    def spend_values(self, values: int) -> None:
        self._values_left -= values
        if self._values_left < 0:
            raise _overrun(f"returns more than {limits.ANSWER_VALUES:,} values")

    def spend_characters(self, characters: int) -> None:
        self._characters_left -= characters
        if self._characters_left < 0:
            raise _overrun(f"returns more than {limits.ANSWER_CHARACTERS:,} characters")


def _overrun(problem: str) -> TooCostly:
    return TooCostly(f"This operation {problem}. Ask for less at once.")
