"""What a Concur expense or an extract's entry tells the audit checks."""

from decimal import Decimal

from adapters.formats.vendors.concur.journal import JournalColumn, JournalRow
from adapters.formats.vendors.conversion import VendorImport
from policy.claims.details import Payer
from policy.money import exact_number

Facts = dict[str, object]

# The card codes say who is billed and who pays: the company (C) or the individual (I).
_PAYERS = {
    "CASH": Payer.CLAIMANT,
    "IBIP": Payer.CLAIMANT,
    "COPD": Payer.COMPANY,
    "CBCP": Payer.COMPANY_CARD,
    "IBCP": Payer.COMPANY_CARD,
}
# Concur gives a distance without its unit.
_PAID_BY_THE_MILE = ("USD", "GBP")


def expense_details(row: object, parent: object, place: str, conversion: VendorImport) -> Facts:
    """An itemization was bought where its parent was, and paid for in the same way."""

    def own(path: str) -> object:
        return _at(row, path)

    def shared(path: str) -> object:
        return own(path) or _at(parent, path)

    facts = {
        "merchant": shared("vendor.name") or shared("vendor.description"),
        "city": shared("location.city"),
        "country": shared("location.countryCode"),
        "state": _state(shared("location.countrySubDivisionCode")),
        "purpose": shared("businessPurpose"),
        "paid_by": _payer(shared("paymentType.code"), shared("paymentType.name")),
        "billable": own("isExpenseBillable"),
        "supplier_vat_number": shared("merchantTaxId"),
    }
    if own("claimedAmount.value") in (None, own("postedAmount.value")):
        currency = own("postedAmount.currencyCode")
        facts["tax"] = _unless_zero(own("expenseTaxSummary.totalTaxPostedAmount.value"))
        spent = own("transactionAmount.value"), own("transactionAmount.currencyCode")
        facts |= _original(*spent, currency)
        distance, personal = own("mileage.totalDistance"), own("mileage.personalDistance")
        if (total := _number(distance)) and (private := _number(personal)):
            distance = total - private
        facts["miles"] = _miles(distance, currency, place, conversion)
    return conversion.details(place, facts)


def entry_details(row: JournalRow, amount: Decimal, conversion: VendorImport) -> Facts:
    """The entry's figures are given only to a line that is the whole of it."""
    place, currency = row.source.place, row[JournalColumn.CURRENCY].upper()
    facts: Facts = {
        "merchant": row[JournalColumn.VENDOR] or row[JournalColumn.VENDOR_DESCRIPTION],
        "city": row[JournalColumn.CITY],
        "state": _state(row[JournalColumn.SUBDIVISION]),
        "purpose": row[JournalColumn.DESCRIPTION],
        "paid_by": _payer(row[JournalColumn.PAYMENT_CODE], row[JournalColumn.PAYMENT_NAME]),
        "billable": row[JournalColumn.BILLABLE],
        "supplier_vat_number": row[JournalColumn.MERCHANT_TAX_ID]
        or row[JournalColumn.SUPPLIER_TAX_ID],
    }
    if amount == _number(row[JournalColumn.POSTED_AMOUNT]):
        facts["tax"] = _unless_zero(row[JournalColumn.TAX])
        facts |= _original(
            row[JournalColumn.SPEND_AMOUNT], row[JournalColumn.SPEND_CURRENCY].upper(), currency
        )
        facts["miles"] = _miles(row[JournalColumn.BUSINESS_DISTANCE], currency, place, conversion)
    return conversion.details(place, facts)


def report_details(row: JournalRow, conversion: VendorImport) -> Facts:
    advance = _unless_zero(row[JournalColumn.ADVANCE_USED])
    return conversion.details(row.source.place, {"cash_advance": advance})


def _at(value: object, path: str) -> object:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _number(value: object) -> Decimal | None:
    try:
        return exact_number(value)
    except ValueError:
        return None


def _unless_zero(value: object) -> object:
    return None if _number(value) == 0 else value


def _state(subdivision: object) -> object:
    """Another country's keeps its prefix, or Western Australia would be Washington."""
    return subdivision.removeprefix("US-") if isinstance(subdivision, str) else subdivision


def _payer(code: object, name: object) -> object:
    return _PAYERS.get(str(code).upper()) or name or code


def _original(amount: object, spent_in: object, posted_in: object) -> Facts:
    is_foreign = spent_in and spent_in != posted_in
    return {"original_amount": amount, "original_currency": spent_in} if is_foreign else {}


def _miles(distance: object, currency: object, place: str, conversion: VendorImport) -> object:
    if not _unless_zero(distance):
        return None
    if currency in _PAID_BY_THE_MILE:
        return distance
    conversion.remark(place, "miles left out: the distance has no unit, and may be in kilometres")
    return None
