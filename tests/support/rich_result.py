"""A claim in euros whose result has every optional part."""

import datetime as dt
from decimal import Decimal
from types import SimpleNamespace

from policy.results.result import ExchangeRate, Finding, PrintedValue, ReceiptResult, RelatedLine
from policy.rules.reference import Reference
from tests.support.checking import check_in_order
from tests.support.claims import claim, line

SHA256 = "ab" * 32
CONVERSION = "€100.00 × 1.1684 (ECB, 10 Apr 2026) = $116.84"
CLAIM = claim(
    "EU-1",
    line(date="2026-04-11", amount="100.00", merchant="Hôtel <du> Parc", city="Lyon", tax="9.09"),
    line(date="2026-04-11", amount="40.00", paid_by="company"),
    currency="EUR",
    cash_advance="150.00",
)


def _rate(from_currency, to_currency, day):
    pair = {"from_currency": from_currency, "to_currency": to_currency}
    return ExchangeRate(**pair, date=day, rate=Decimal("1.1684"), rate_date=dt.date(2026, 4, 10))


def rich_result():
    rates = Reference(exchange_rates=SimpleNamespace(rate=_rate))
    (result,) = check_in_order(CLAIM, reference=lambda: rates)
    total = PrintedValue(value="90.00", page=2, text="TOTAL 90,00")
    finding = Finding(
        check="vat-to-come",
        lines=(1,),
        amount="12.00",
        message="Seen twice.",
        details={"repeats": [{"far_miles": 0, "claims": ["A", "B"]}], "late": False, "mcc": None},
        related=(RelatedLine(claim_id="EX-9", line=4),),
    )
    receipt = ReceiptResult(
        line=1, file="parc.pdf", sha256=SHA256, read_by="ocr", printed={"total": total}
    )
    parts = {
        "findings": (finding,),
        "receipts": (receipt,),
        "exchange_rates": (*result.exchange_rates, _rate("GBP", "EUR", dt.date(2026, 4, 12))),
    }
    return result.model_copy(update=parts)
