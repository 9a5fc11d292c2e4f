"""The reader that trusts the columns: the floor that every other reader is compared with."""

from collections.abc import Sequence

from policy.claims.reading import COLUMNS, ClaimReading, LineText, Reading
from policy.terms.categories import Category


class ColumnsReader:
    name = COLUMNS
    model = None
    prompt_version = None

    def read(self, lines: Sequence[LineText], categories: Sequence[Category]) -> ClaimReading:
        return ClaimReading({text.line: Reading.from_columns(text) for text in lines})
