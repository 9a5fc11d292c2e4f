"""A top-level key of the terms, with the passage that gives it."""

import datetime as dt
import re
from typing import NamedTuple

from policy.letters.document import Passage

OPENING_PASSAGES = 40


class StatedKey(NamedTuple):
    key: str
    value: str | dt.date
    passage: Passage
    inference: str = ""
    """What a person is told of a value that follows from the passage, but is not printed in it."""


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def under_columns(passage: Passage) -> list[str]:
    """A row's cells as labelled fields, such as "Start date: 1 March 2026"."""
    return [f"{cell.column}: {cell.text}" for cell in passage.cells if cell.column]
