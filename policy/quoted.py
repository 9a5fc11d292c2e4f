"""What a description adds to a line's columns, with the words that say so."""

from dataclasses import dataclass
from typing import Literal

DetailName = Literal["category", "city", "miles", "km", "pages"]


@dataclass(frozen=True, slots=True)
class QuotedDetail:
    """Something more that a description says. It is used only where the columns are silent.

    A `category` is one below the reading's own: "dinner on site" is `dinner`, under `meals`.
    """

    name: DetailName
    value: str
    quote: str
