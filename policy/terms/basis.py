"""Where a term stands in the client's own documents."""

from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from policy.fields import Frozen, OptionalName, WholeNumber, blank_as_none


def _section(value: object) -> object:
    return str(value) if isinstance(value, Decimal) else value


class Basis(Frozen):
    """The client's own clause: its place and its words."""

    document: OptionalName = None
    section: Annotated[OptionalName, BeforeValidator(_section)] = None
    page: Annotated[WholeNumber, Field(ge=1)] | None = None
    quote: Annotated[
        Annotated[str, Field(max_length=2000)] | None, BeforeValidator(blank_as_none)
    ] = None

    @property
    def place(self) -> str:
        """Such as "letter.pdf, 7(b), page 3"."""
        page = f"page {self.page}" if self.page else None
        return ", ".join(filter(None, (self.document, self.section, page)))

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.place, self.quote and f"“{self.quote}”")))
