"""Parts of a result, put into words for one cell."""

import json
from collections.abc import Iterable

from policy.money import Currency
from policy.reading import COLUMNS, PERSON
from policy.result import Finding, LineResult
from policy.rules import Clause, Verdict
from policy.wording import counted


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"


def arithmetic(line: LineResult, money: Currency) -> str:
    """How the amount at issue came about."""
    if line.verdict is Verdict.ALLOWED:
        return ""
    if line.clause is not Clause.PER_UNIT_CAP or line.cap is None:
        return "The whole amount"
    covered = counted(line.covered_units, line.unit or "unit")
    amount, cap, excess = map(money.show, (line.amount, line.cap, line.amount_at_issue))
    return f"{amount} − {covered} × {cap} = {excess}"


def coded(line: LineResult) -> str:
    units = "" if line.units == 1 else f" × {line.units}"
    return f"{line.coded_category or '(blank)'}{units}"


def reading(category: str | None, units: int, unit: str | None) -> str:
    name = category or "no category"
    if unit:
        return f"{name}, {counted(units, unit)}"
    return name if units == 1 else f"{name} × {units}"


def read_as(line: LineResult) -> str:
    """The reading that the verdict rests on, and where it came from."""
    words = reading(line.true_category, line.covered_units, line.unit)
    if line.read_by == PERSON:
        return f"{words}, by {line.answered_by}"
    return (
        f"{words}, from “{line.evidence}”" if line.read_by != COLUMNS and line.evidence else words
    )


def cited_rows(line: LineResult) -> list[tuple[str, str]]:
    """Each quoted row with its place. A conflict quotes the rows of both caps."""
    rows = [(line.citation or "", line.source)]
    if both := line.conflict:
        caps = [(both.client_row, both.client_source), (both.firm_row, both.firm_source)]
        return [row for row in rows if row not in caps] + caps
    return rows


def details(finding: Finding) -> str:
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in finding.details.items()
    )


def related(finding: Finding) -> str:
    return listed(f"{other.claim_id} line {other.line}" for other in finding.related)
