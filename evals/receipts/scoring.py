"""Puts what a reader made of each receipt through the receipt checks, and counts."""

import datetime as dt
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from adapters.readers.columns import ColumnsReader
from evals.bench.figures import AtLeast, AtMost, Measurement
from evals.receipts.generator import FORMS, Truth
from evals.receipts.real import RealReceipt
from policy.claims.receipt import Receipt
from policy.results.result import Result
from tasks.checking.pipeline import Pipeline

MATCH, ARITHMETIC = "receipt-match", "receipt-arithmetic"


@dataclass(frozen=True, slots=True)
class ReceiptOutcome:
    truth: Truth
    total: Decimal | None
    date: dt.date | None
    raised: frozenset[str]
    """The checks that find something when the line states the printed total and date."""
    caught_amount: bool
    caught_date: bool

    @property
    def misses(self) -> list[str]:
        if self.truth.overstated:
            return [] if ARITHMETIC in self.raised else ["wrong arithmetic not caught"]
        values = (("total", self.total, self.truth.total), ("date", self.date, self.truth.date))
        return [
            *(
                f"{name} {true} {'unread' if read is None else f'read as {read}'}"
                for name, read, true in values
                if read != true
            ),
            *(f"false {check}" for check in sorted(self.raised)),
        ]


def judge(truth: Truth, receipt: Receipt) -> ReceiptOutcome:
    rng = Random(truth.file)
    wrong_amount = (truth.total * rng.randint(105, 150) / 100).quantize(truth.total)
    wrong_date = truth.date + dt.timedelta(rng.choice((-1, 1)) * rng.randint(5, 45))
    raised = _raised(truth, receipt, truth.total, truth.date)

    def catches(amount: Decimal, date: dt.date) -> bool:
        # A check that objects to the true line too has not told the two apart.
        return MATCH in _raised(truth, receipt, amount, date) - raised

    return ReceiptOutcome(
        truth,
        total=receipt.total.value if receipt.total else None,
        date=receipt.date.value if receipt.date else None,
        raised=raised,
        caught_amount=catches(wrong_amount, truth.date),
        caught_date=catches(truth.total, wrong_date),
    )


def figures(outcomes: Sequence[ReceiptOutcome]) -> Iterator[Measurement]:
    sound = [each for each in outcomes if not each.truth.overstated]
    overstated = [each for each in outcomes if each.truth.overstated]
    yield _share("Totals read rightly", [x.total == x.truth.total for x in sound], AtLeast(95))
    for form in FORMS:
        if of_form := [x.total == x.truth.total for x in sound if x.truth.form == form]:
            yield _share(f"Totals read rightly, {form}", of_form)
    yield _share("Totals read wrongly", [x.total not in (None, x.truth.total) for x in sound])
    yield _share("Totals unread", [x.total is None for x in sound])
    yield _share("Dates read rightly", [x.date == x.truth.date for x in sound])
    yield _share("Dates read wrongly", [x.date not in (None, x.truth.date) for x in sound])
    yield _share("Dates unread", [x.date is None for x in sound])
    yield _share("Receipts with a false finding", [bool(x.raised) for x in sound], AtMost(1))
    yield _share("Wrong amounts caught", [x.caught_amount for x in sound])
    yield _share("Wrong dates caught", [x.caught_date for x in sound])
    yield _share("Wrong arithmetic caught", [ARITHMETIC in x.raised for x in overstated])


def _share(name: str, hits: Sequence[bool], target: AtLeast | AtMost | None = None) -> Measurement:
    return Measurement(
        f"{name}: {sum(hits)} of {len(hits)}, %", 100 * sum(hits) / len(hits), target
    )


def real_figures(read: Sequence[tuple[RealReceipt, Receipt]]) -> Iterator[Measurement]:
    """Each line states its receipt's labelled total and date, so every line is sound."""
    totals = [(x.total.value if x.total else None, truth.total) for truth, x in read]
    yield _share("Totals read rightly", [mine == true for mine, true in totals], AtLeast(90))
    yield _share("Totals read wrongly", [x not in (None, true) for x, true in totals], AtMost(2))
    yield _share("Totals unread", [mine is None for mine, _ in totals])
    results = [_checked(truth, x, truth.total, truth.date) for truth, x in read]
    yield _share("Sound lines with any finding", [bool(x.findings) for x in results], AtMost(2))
    yield _share("Sound lines with a false finding", [bool(_objections(x)) for x in results])
    # No line is dated then, so only the currency can settle the order of day and month.
    days = [(x.settled_by(dt.date.min, truth.currency).date, truth.date) for truth, x in read]
    yield _share("Dates read rightly", [bool(x and x.value == true) for x, true in days])
    yield _share("Dates unread", [x is None for x, _ in days])


def _raised(truth: Truth, receipt: Receipt, amount: Decimal, date: dt.date) -> frozenset[str]:
    return _objections(_checked(truth, receipt, amount, date))


def _objections(result: Result) -> frozenset[str]:
    """To say that a receipt is unread is true, and catches nothing."""
    return frozenset(each.check for each in result.findings if "unread" not in each.details)


def _checked(
    truth: Truth | RealReceipt, receipt: Receipt, amount: Decimal, date: dt.date
) -> Result:
    line = {
        "date": date,
        "category": "travel",
        "matter": "MTR-1",
        "amount": amount,
        "receipt": True,
        "attachments": [f"sha256:{hashlib.sha256(truth.file.encode()).hexdigest()}"],
    }
    terms = {
        "matter": "MTR-1",
        "start": "2000-01-01",
        "end": "2026-12-31",
        "currency": truth.currency,
        "receipt_threshold": "0",
        "schedule": [{"category": "travel", "reimbursable": True, "unit": "item", "cap": None}],
        "audit": {MATCH: {}, ARITHMETIC: {}},
    }
    claim = {"claim_id": "R-1", "currency": truth.currency, "engagement": terms, "lines": [line]}
    pipeline = Pipeline(ColumnsReader(), read_receipt=lambda _: receipt)
    return pipeline.check(json.dumps(claim, default=str).encode())
