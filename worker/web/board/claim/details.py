"""What a claim states beyond its columns, and the receipts that came with a line."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from adapters.exports import phrases
from policy.claims.claim import Claim, Line
from policy.claims.details import BY_HASH
from policy.money import Currency, currency
from policy.results.result import ReceiptResult

_HASH_SHOWN = len(BY_HASH) + 12


@dataclass(frozen=True, slots=True)
class Attached:
    file: str
    sha256: str | None
    read: ReceiptResult | None = None
    """None if no check needed it read."""

    @property
    def name(self) -> str:
        return f"{self.file[:_HASH_SHOWN]}…" if self.file.startswith(BY_HASH) else self.file


def attached(
    read: Iterable[ReceiptResult], line: Line | None, claim: Claim | None
) -> list[Attached]:
    names = line.attachments if line else ()
    sent = {name: Attached(name, claim.sha256_of(name)) for name in names if claim}
    return list((sent | {x.file: Attached(x.file, x.sha256, x) for x in read}).values())


def details(line: Line, money: Currency) -> dict[str, str]:
    """Those that the line states. `money` is the claim's own currency."""
    paid_in = currency(line.original_currency) if line.original_currency else None
    stated = {
        "Merchant": line.merchant,
        "MCC": line.mcc,
        "Place": phrases.listed(filter(None, (line.city, line.state))),
        "Purpose": line.purpose,
        "Attendees": "; ".join(line.attendees) or str(line.attendee_count or ""),
        "Paid by": line.paid_by and line.paid_by.replace("-", " "),
        "Card transaction": line.card_transaction_id,
        "Personal": "yes" if line.personal else None,
        "Billable": None if line.billable is None else phrases.yes_or_no(line.billable),
        "Miles": _figure(line.miles),
        "Route miles": _figure(line.route_miles),
        "Flight hours": _figure(line.flight_hours),
        "Original amount": _figure(line.original_amount, paid_in),
        "Tax": _figure(line.tax, money),
        "Supplier's VAT number": line.supplier_vat_number,
        "Items": "; ".join(f"{x.description} {_figure(x.amount, money)}" for x in line.items),
    }
    return {name: value for name, value in stated.items() if value}


def _figure(number: Decimal | None, money: Currency | None = None) -> str | None:
    if number is None:
        return None
    return money.show(number) if money else f"{number:,f}"
