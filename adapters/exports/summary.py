"""Totals by client and currency. Amounts in different currencies are never added."""

from collections import defaultdict
from dataclasses import astuple, dataclass
from decimal import Decimal

from adapters.exports.layout import Column, Layout
from adapters.exports.sheets import Sheet
from policy.money import currency
from policy.result import Result
from policy.rules import Disposition

_COUNTS = ("Claims", "Claims queried", "Claims to review", "Lines", "Lines queried")
_SUMS = ("Claimed", "At issue", "of which disallowed", "of which needs evidence")

SUMMARY = Layout(
    "Summary",
    "No claim was checked.",
    (
        Column("Client", 28),
        Column("Currency", 11),
        *(Column(heading, 11, numeric=True) for heading in _COUNTS),
        *(Column(heading, 12, numeric=True) for heading in ("Questions", "Findings")),
        *(Column(heading, 16, numeric=True) for heading in (*_SUMS, "of which caps conflict")),
    ),
)


@dataclass(slots=True)
class _Totals:
    """In the order of the columns."""

    claims: int = 0
    claims_queried: int = 0
    claims_to_review: int = 0
    lines: int = 0
    lines_queried: int = 0
    questions: int = 0
    findings: int = 0
    claimed: Decimal = Decimal(0)
    at_issue: Decimal = Decimal(0)
    disallowed: Decimal = Decimal(0)
    needs_evidence: Decimal = Decimal(0)
    in_conflict: Decimal = Decimal(0)

    def add(self, result: Result) -> None:
        self.claims += 1
        self.claims_queried += result.recommendation == "QUERY"
        self.claims_to_review += result.needs_review
        self.lines += len(result.lines)
        self.lines_queried += len(result.query_lines)
        self.questions += sum(len(line.questions) for line in result.lines)
        self.findings += len(result.findings)
        self.claimed += sum(line.amount for line in result.lines)
        self.at_issue += result.amount_at_issue_total
        self.disallowed += _at_issue(result, Disposition.DISALLOWED)
        self.needs_evidence += _at_issue(result, Disposition.EVIDENCE_REQUIRED)
        self.in_conflict += _at_issue(result, Disposition.CONFLICT)


def _at_issue(result: Result, disposition: Disposition) -> Decimal:
    amounts = (line.amount_at_issue for line in result.lines if line.disposition is disposition)
    return sum(amounts, Decimal(0))


class Summary:
    def __init__(self) -> None:
        self._by_client: defaultdict[tuple[str, str], _Totals] = defaultdict(_Totals)
        self._by_currency: defaultdict[str, _Totals] = defaultdict(_Totals)

    def add(self, result: Result) -> None:
        self._by_client[result.client or "(no client named)", result.currency].add(result)
        self._by_currency[result.currency].add(result)

    def write(self, sheet: Sheet, *, not_checked: int) -> None:
        for client, code in sorted(self._by_client, key=lambda key: (key[0].casefold(), key)):
            sheet.add((client, code, *astuple(self._by_client[client, code])), currency(code))
        sheet.finish()
        for code, totals in sorted(self._by_currency.items()):
            sheet.add_total(("All clients", code, *astuple(totals)), currency(code))
        sheet.add_total(("Claims not checked", None, not_checked))
