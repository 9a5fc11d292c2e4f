"""A stretch of words that names something."""

from dataclasses import dataclass
from decimal import Decimal

from policy.letters.document import Passage
from policy.letters.figures import Figure, FigureUnit


@dataclass(frozen=True, slots=True)
class ClauseMention:
    kind: str
    """A section of the lexicon, or a cue, place, date or quantity."""
    name: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Quantity(ClauseMention):
    number: Decimal
    unit: FigureUnit | None
    """None if it counts something that terms cannot."""
    currency: str | None = None
    bound: str | None = None
    """One of over, at-least, under and up-to."""
    is_former: bool = False
    """Whether it is the figure that an amendment replaces."""

    @property
    def is_money(self) -> bool:
        return self.unit in ("money", "cents")

    @property
    def starts_at_itself(self) -> bool:
        """Whether the figure itself is on the upper side of the line that it draws."""
        return self.bound in ("at-least", "under")

    def figure(self, passage: Passage) -> Figure:
        unit = self.unit or "money"
        return Figure(passage=passage, number=self.number, unit=unit, currency=self.currency)
