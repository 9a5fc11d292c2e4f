"""All that a reader is shown, and all that it may say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from policy.quoted import QuotedDetail

COLUMNS = "columns"
PERSON = "person"


@dataclass(frozen=True, slots=True)
class LineText:
    """A line without its amount, date or claimant. `category` is None if blank or unknown."""

    line: int
    category: str | None
    units: int
    description: str
    merchant: str | None = None
    mcc: str | None = None

    @property
    def seller(self) -> str:
        """The merchant and its code, as a reading may quote them."""
        return ", ".join(filter(None, (self.merchant, self.mcc and f"merchant code {self.mcc}")))

    def find(self, quote: str | None) -> str | None:
        """The line's own spelling of a quote from its description or its seller."""
        return find_quote(quote, self.description) or find_quote(quote, self.seller)


@dataclass(frozen=True, slots=True)
class Doubt:
    """A reading that the reader suspects but is not sure of."""

    true_category: str | None
    covered_units: int
    evidence: str


@dataclass(frozen=True, slots=True)
class Reading:
    """What a line was and how many units it covers. A departure from the columns needs a quote."""

    true_category: str | None
    covered_units: int
    read_by: str
    evidence: str | None = None
    confidence: float | None = None
    doubt: Doubt | None = None
    answered_by: str | None = None
    details: tuple[QuotedDetail, ...] = ()

    @classmethod
    def from_columns(cls, text: LineText) -> "Reading":
        return cls(text.category, text.units, COLUMNS)

    def departs_from(self, text: LineText) -> bool:
        return (self.true_category, self.covered_units) != (text.category, text.units)


@dataclass(frozen=True, slots=True)
class Usage:
    """What was bought. Input includes cached tokens; the cost is None if a call had no price."""

    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: Decimal | None = Decimal(0)

    def __add__(self, other: "Usage") -> "Usage":
        mine, theirs = self.cost_usd, other.cost_usd
        return Usage(
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
            None if mine is None or theirs is None else mine + theirs,
        )


@dataclass(frozen=True, slots=True)
class ClaimReading:
    """Readings by line number. A line that is left out falls back to its columns."""

    readings: Mapping[int, Reading]
    usage: Usage = Usage()


def find_quote(quote: str | None, description: str) -> str | None:
    """The description's own spelling of a quote, allowing for letter case and spacing."""
    if not quote or not any(character.isalnum() for character in quote):
        return None
    if quote in description:
        return quote
    pattern = r"\s+".join(re.escape(word) for word in quote.split())
    found = re.search(pattern, description, re.IGNORECASE)
    return found[0] if found else None
