"""Totals by client, and findings by check. Amounts in different currencies are never added."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from decimal import Decimal

from adapters.exports import phrases
from adapters.exports.layout import SheetColumn, SheetLayout
from adapters.exports.sheets import SheetWriter
from policy.money import currency
from policy.results.result import Finding, Result
from policy.results.verdicts import Disposition
from policy.text import plain_name

_COUNTS = ("Claims", "Claims queried", "Claims to review", "Lines", "Lines queried")
_SUMS = ("Claimed", "At issue", "of which disallowed", "of which needs evidence")

SUMMARY = SheetLayout(
    "Summary",
    "No claim was checked.",
    (
        SheetColumn("Client", 28),
        SheetColumn("Currency", 11),
        *(SheetColumn(heading, 11, numeric=True) for heading in _COUNTS),
        *(SheetColumn(heading, 12, numeric=True) for heading in ("Questions", "Findings")),
        *(SheetColumn(heading, 16, numeric=True) for heading in (*_SUMS, "of which caps conflict")),
    ),
)
_BY_CHECK = (
    SheetColumn("Findings by check", 28),
    SheetColumn("Currency", 11),
    *(SheetColumn(heading, 11, numeric=True) for heading in ("Claims", "Findings", "Amount")),
)


@dataclass(slots=True)
class _ClientTotals:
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


@dataclass(slots=True)
class _Findings:
    """In the order of the columns."""

    claims: int = 0
    findings: int = 0
    amount: Decimal | None = None

    def add(self, of_one_claim: list[Finding]) -> None:
        self.claims += 1
        self.findings += len(of_one_claim)
        if amounts := [each.amount for each in of_one_claim if each.amount is not None]:
            self.amount = sum(amounts, self.amount or Decimal(0))


class ClientSummary:
    def __init__(self) -> None:
        self._by_client: defaultdict[tuple[str, str], _ClientTotals] = defaultdict(_ClientTotals)
        self._spellings: dict[str, str | None] = {}
        self._by_currency: defaultdict[str, _ClientTotals] = defaultdict(_ClientTotals)
        self._by_check: defaultdict[tuple[str, str], _Findings] = defaultdict(_Findings)

    def add(self, result: Result) -> None:
        client = self._spellings.setdefault(plain_name(result.client), result.client)
        self._by_client[client or "(no client named)", result.currency].add(result)
        self._by_currency[result.currency].add(result)
        for check in {finding.check for finding in result.findings}:
            found = [finding for finding in result.findings if finding.check == check]
            self._by_check[check, result.currency].add(found)

    def write(self, sheet: SheetWriter, *, not_checked: int, remarks: Iterable[str]) -> None:
        for client, code in sorted(self._by_client, key=lambda key: (key[0].casefold(), key)):
            sheet.add((client, code, *astuple(self._by_client[client, code])), currency(code))
        sheet.finish()
        for code, totals in sorted(self._by_currency.items()):
            sheet.add_total(("All clients", code, *astuple(totals)), currency(code))
        sheet.add_total(("Claims not checked", None, not_checked))
        for remark in remarks:
            sheet.add_remark(remark)
        if self._by_check:
            sheet.start_table(_BY_CHECK)
        for (check, code), found in sorted(self._by_check.items()):
            sheet.add((phrases.title(check), code, *astuple(found)), currency(code))
