"""What one operation may load and return, counted as it runs.

An estimate from the document would refuse ordinary nested queries, whose worst case is millions of
rows and whose real cost is hundreds.
"""

from app.domain import limits
from app.domain.errors import TooCostly


class Budget:
    """One operation's remaining allowances. Spending past any of them raises TooCostly."""

    def __init__(self) -> None:
        self.rows_left = limits.LOADED_ROWS
        self._comments_left = limits.RESPONSE_COMMENTS
        self._values_left = limits.RESPONSE_VALUES
        self._characters_left = limits.RESPONSE_CHARACTERS

    def spend_rows(self, rows: int) -> None:
        self.rows_left -= rows
        self._check()

    # Output is limited too, as aliases and cycles can repeat a few loaded rows without end.
    def spend_comments(self, comments: int) -> None:
        self._comments_left -= comments
        self._check()

    def spend_values(self, values: int) -> None:
        self._values_left -= values
        self._check()

    def spend_characters(self, characters: int) -> None:
        self._characters_left -= characters
        self._check()

    def _check(self) -> None:
        """Checks every allowance, so that one overrun stops all other parts of the operation."""
        if self.rows_left < 0:
            problem = f"loads more than {limits.LOADED_ROWS:,} comments"
        elif self._comments_left < 0:
            problem = f"returns more than {limits.RESPONSE_COMMENTS:,} comments"
        elif self._values_left < 0:
            problem = f"returns more than {limits.RESPONSE_VALUES:,} values"
        elif self._characters_left < 0:
            problem = f"returns more than {limits.RESPONSE_CHARACTERS:,} characters"
        else:
            return
        raise TooCostly(f"This operation {problem}. Ask for less at once.")
