"""The CSV: one row a line, and one for each claim that was not checked."""

import codecs
import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import BinaryIO

from adapters.exports import phrases, sums
from adapters.exports.text import never_a_formula
from policy.money import currency
from policy.results.result import Failure, Finding, LineResult, Result

_OF_THE_CLAIM = ("claim_id", "revision", "client", "claimant", "engagement_id", "submitted")
_OF_THE_LINE = (
    *("line", "line_id", "date", "description", "amount", "amount_at_issue"),
    *("verdict", "clause", "disposition", "coded_category", "units"),
    *("true_category", "covered_units", "unit", "cap", "read_by", "evidence", "citation", "source"),
)
_OF_THE_TERMS = (
    *("finest_category", "quantity", "allowance", "tax_left_out"),
    *("at_issue_once_mended", "left_out"),
)
_OF_A_CONFLICT = (
    *("client_cap", "client_row", "client_source"),
    *("firm_cap", "firm_row", "firm_source"),
)
_OF_A_CONVERSION = ("amount", "currency", "rate", "rate_date")
_OF_THE_TOTALS = (
    *("currency", "claimed", "company_funded", "personal"),
    *("out_of_pocket", "cash_advance", "balance", "reclaimable_vat"),
)
_HEADER = (
    *_OF_THE_CLAIM,
    *("recommendation", "needs_review", "currency"),
    *_OF_THE_LINE,
    *_OF_A_CONFLICT,
    *("arithmetic", "also_breaches", "unchecked", "questions", "findings", "warnings"),
    *("error_code", "error_path", "error_message"),
    *("answered_by", "finding_details", "related", "receipts", "exchange_rates"),
    *(f"conversion_{name}" for name in _OF_A_CONVERSION),
    *(f"totals_{name}" for name in _OF_THE_TOTALS),
    *_OF_THE_TERMS,
    *("basis_place", "basis_quote", "finding_basis", "reminders", "details", "supplied"),
)

Row = Mapping[str, object]


def write_csv(outcomes: Iterable[Result | Failure], stream: BinaryIO) -> None:
    of_each = (_line_rows(x) if isinstance(x, Result) else [_failure_row(x)] for x in outcomes)
    write_rows(_HEADER, chain.from_iterable(of_each), stream)


def write_rows(header: Sequence[str], rows: Iterable[Row], stream: BinaryIO) -> None:
    # Without a BOM, Excel reads UTF-8 in the system's code page. Text is always quoted, because
    # a spreadsheet may also split at a semicolon or a tab, and find a formula after it.
    text = codecs.getwriter("utf-8-sig")(stream)
    writer = csv.DictWriter(text, header, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(
        {name: never_a_formula(x) if isinstance(x, str) else x for name, x in row.items()}
        for row in rows
    )


def _line_rows(result: Result) -> Iterator[Row]:
    money = currency(result.currency)
    claim = _fields(result, (*_OF_THE_CLAIM, "recommendation", "currency"))
    for line in result.lines:
        is_first = line is result.lines[0]
        receipts = (each for each in result.receipts if each.line == line.line)
        yield {
            **claim,
            **_fields(line, (*_OF_THE_LINE, *_OF_THE_TERMS)),
            **(_fields(line.basis, ("place", "quote"), "basis_") if line.basis else {}),
            "reminders": " | ".join(map(str, line.reminders)),
            "details": " | ".join(phrases.read_details(line)),
            "supplied": " | ".join(map(phrases.supplied, line.supplied)),
            **(_fields(line.conflict, _OF_A_CONFLICT) if line.conflict else {}),
            "needs_review": phrases.yes_or_no(result.needs_review),
            "arithmetic": sums.arithmetic(line, money),
            "also_breaches": phrases.listed(line.also_breaches),
            "unchecked": phrases.listed(line.unchecked),
            "questions": " | ".join(question.text for question in line.questions),
            "answered_by": line.answered_by,
            "receipts": " | ".join(map(phrases.receipt, receipts)),
            **_findings(result, line, is_first=is_first),
            **(
                _fields(line.conversion, _OF_A_CONVERSION, "conversion_") if line.conversion else {}
            ),
            **(_once_a_claim(result) if is_first else {}),
        }


def _once_a_claim(result: Result) -> Row:
    """Totals on every row would be counted many times over by a sum of their column."""
    return {
        "warnings": " | ".join(result.warnings),
        "exchange_rates": " | ".join(map(phrases.exchange_rate, result.exchange_rates)),
        **_fields(result.totals, _OF_THE_TOTALS, "totals_"),
    }


def _findings(result: Result, line: LineResult, *, is_first: bool) -> Row:
    """A finding about the whole claim goes with its first line."""
    found = [x for x in result.findings if line.line in x.lines or (is_first and not x.lines)]

    def by_check(words: Callable[[Finding], str]) -> str:
        return " | ".join(f"{each.check}: {text}" for each in found if (text := words(each)))

    return {
        "findings": by_check(lambda each: each.message),
        "finding_details": by_check(lambda each: " · ".join(phrases.details(each))),
        "related": by_check(phrases.related),
        "finding_basis": by_check(lambda each: str(each.basis or "")),
    }


def _failure_row(failure: Failure) -> Row:
    return {
        "claim_id": failure.claim_id,
        "needs_review": phrases.yes_or_no(True),
        "error_code": failure.error.code,
        "error_path": failure.error.path,
        "error_message": failure.error.message,
    }


def _fields(source: object, names: Iterable[str], prefix: str = "") -> Row:
    return {prefix + name: getattr(source, name) for name in names}
