"""What was read from a receipt."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, Literal, TypeVar

from policy.fields import Frozen
from policy.money import Amount
from policy.results.result import PrintedValue, ReceiptResult

Value = TypeVar("Value")

_MOST_SUMS = 10_000
_NEAR = dt.timedelta(days=7)


class Printed(Frozen, Generic[Value]):
    value: Value
    page: int
    text: str


class Receipt(Frozen):
    """A value that could not be read with confidence is absent, never guessed."""

    read_by: Literal["text", "ocr"] | None = None
    remark: str | None = None
    """Why it is unread, or that a limit cut the reading short."""
    may_change: bool = False
    """Whether the same file could be read otherwise with OCR installed, or with other limits."""
    currencies: tuple[str, ...] = ()
    """Those that its signs and codes allow; empty if it shows none."""
    total: Printed[Amount] | None = None
    subtotal: Printed[Amount] | None = None
    tax: Printed[Amount] | None = None
    tip: Printed[Amount] | None = None
    date: Printed[dt.date] | None = None
    has_doubtful_sum: bool = False
    """A subtotal is printed, but it or a row under it could not be read with confidence."""
    other_totals: tuple[Amount, ...] = ()
    """What else a line may rightly state: the bill before its tip, or one card's share of it."""
    tax_rows: tuple[Amount, ...] = ()
    """The parts of `tax`. Some may be in the prices, and some added."""
    other_rows: tuple[Amount, ...] = ()
    """What else may lie between subtotal and total: discounts, fees, deposits and rounding."""
    other_dates: tuple[dt.date, ...] = ()
    """The other reading of a date such as 03/04/2026, and the days of a stay or a journey."""
    day_first_date: dt.date | None = None
    """What `date` is outside the United States, if it was read with the month first."""

    @classmethod
    def unread(cls, why: str, *, may_change: bool = False) -> "Receipt":
        return cls(remark=why, may_change=may_change)

    def settled_by(self, day: dt.date, currency: str) -> "Receipt":
        """With 03/04 in the order that its line's date shows, or else the line's currency."""
        if self.date is None:
            return self
        read = self.date.value
        is_foreign = currency != "USD" and self.currencies != ("USD",)
        likeliest = self.day_first_date if self.day_first_date and is_foreign else read
        swapped = (x for x in self.other_dates if (x.year, x.day, x.month) == read.timetuple()[:3])
        chosen = next((x for x in (read, *swapped) if abs(x - day) <= _NEAR), likeliest)
        others = tuple(sorted({read, *self.other_dates} - {chosen}))
        date = self.date.model_copy(update={"value": chosen})
        return self.model_copy(update={"date": date, "other_dates": others})


@dataclass(frozen=True, slots=True)
class Attachment:
    line: int
    file: str
    sha256: str | None
    receipt: Receipt

    @property
    def identity(self) -> str:
        """Equal for the same file: by its content where that is known, else by its name."""
        return self.sha256 or self.file

    @property
    def warning(self) -> str | None:
        if self.receipt.remark is None:
            return None
        state = "was read in part" if self.receipt.read_by else "is unread"
        return f"The receipt {self.file} on line {self.line} {state}: {self.receipt.remark}."

    def as_result(self) -> ReceiptResult:
        printed = {
            name: PrintedValue(value=str(each.value), page=each.page, text=each.text)
            for name, each in self.receipt
            if isinstance(each, Printed)
        }
        return ReceiptResult(
            line=self.line,
            file=self.file,
            sha256=self.sha256,
            read_by=self.receipt.read_by,
            printed=printed,
        )


def possible_sums(choices: Iterable[Sequence[Decimal]]) -> set[Decimal]:
    """The sums of one amount from each choice. Once they are many, only first amounts count."""
    sums = {Decimal(0)}
    for choice in choices:
        amounts = choice if len(sums) * len(choice) <= _MOST_SUMS else choice[:1]
        sums = {so_far + amount for so_far in sums for amount in amounts}
    return sums


def either_way(amount: Decimal) -> tuple[Decimal, ...]:
    """What a row may add. A discount is often printed unsigned, and some rows only inform."""
    return amount, -amount, Decimal(0)
