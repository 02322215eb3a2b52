"""What one operation may use, counted as it runs. A guess from the query's shape would refuse
ordinary nested queries, whose worst case is millions of rows and whose real cost is hundreds.
"""

from app.domain import limits
from app.domain.errors import TooCostly


class Budget:
    def __init__(self) -> None:
        self.rows_left = limits.LOADED_ROWS
        self._values_left = limits.ANSWER_VALUES
        self._characters_left = limits.ANSWER_CHARACTERS
        self.overrun: TooCostly | None = None

    def spend_rows(self, rows: int) -> None:
        self.rows_left -= rows
        if self.rows_left < 0:
            self._refuse(f"loads more than {limits.LOADED_ROWS:,} comments")

    # Aliases and cycles in the schema can repeat a few loaded rows without end.
    def spend_values(self, values: int) -> None:
        self._values_left -= values
        if self._values_left < 0 or self.overrun:
            self._refuse(f"returns more than {limits.ANSWER_VALUES:,} values")

    def spend_characters(self, characters: int) -> None:
        self._characters_left -= characters
        if self._characters_left < 0:
            self._refuse(f"returns more than {limits.ANSWER_CHARACTERS:,} characters")

    def _refuse(self, problem: str) -> None:
        self.overrun = self.overrun or TooCostly(f"This operation {problem}. Ask for less at once.")
        # A copy, because an exception raised again and again keeps every traceback.
        raise TooCostly(str(self.overrun))
