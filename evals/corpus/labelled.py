"""The user's own claims, whose lines also carry `true_category` and `covered_units`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from adapters.formats import Limits, parse_claim, read_documents
from adapters.formats.encoding import decode
from evals.corpus.example import ClaimAnswer, GeneratedClaim, LineAnswer, LineFacts
from policy.claims.claim import MOST_UNITS
from policy.errors import CheckError, ErrorCode, ExpenseCheckError
from policy.results.verdicts import Verdict
from policy.rules.case import Case, open_case, source_of
from policy.rules.expense import Expense
from policy.rules.given_terms import GivenTerms
from policy.rules.rulebook import rule_on
from policy.terms.categories import OTHER
from policy.terms.engagement import Engagement


def read_labelled(
    paths: Iterable[Path],
    engagements: Sequence[Engagement] = (),
    limits: Limits = Limits(),
    *,
    inline_terms: bool = True,
) -> list[GeneratedClaim]:
    """One bad claim stops it all: a score over the rest would pass for a score of the whole."""
    registered = GivenTerms(engagements, inline_terms=inline_terms)
    examples: dict[str, GeneratedClaim] = {}
    for document in (each for path in paths for each in read_documents(path, limits)):
        try:
            claim = parse_claim(document.payload, limits)
            if claim.claim_id in examples:
                raise _invalid(f"{claim.claim_id} is used more than once", "claim_id")
            case = open_case(
                claim, registered(claim), inline_terms=inline_terms, guidelines=registered.named
            )
            examples[claim.claim_id] = _example(case, decode(document.payload))
        except CheckError as error:
            raise ExpenseCheckError(f"{document.place}: {error}") from None
    return list(examples.values())


def _example(case: Case, text: str) -> GeneratedClaim:
    lines = case.claim.lines
    return GeneratedClaim(
        claim_id=case.claim.claim_id,
        text=text,
        terms=case.terms if case.terms_source == "registered" else None,
        currency=case.currency.code,
        columns={
            line.line: LineFacts(
                category=shown.category, units=shown.units, amount=case.currency.round(line.amount)
            )
            for line, shown in zip(lines, case.texts, strict=True)
        },
        key=ClaimAnswer.summing({line.line: _key(case, index) for index, line in enumerate(lines)}),
    )


def _key(case: Case, index: int) -> LineAnswer:
    line = case.claim.lines[index]
    category, units = _labels(case, index)
    ruling = rule_on(Expense(line, category, units, case.terms, case.claim.not_supplied))
    rule = ruling.rule
    return LineAnswer(
        true_category=category,
        covered_units=units,
        verdict=rule.verdict,
        clause=rule.clause,
        disposition=rule.disposition,
        amount_at_issue=case.currency.round(ruling.at_issue),
        citation=None if rule.verdict is Verdict.ALLOWED else source_of(line, index).text,
    )


def _labels(case: Case, index: int) -> tuple[str, int]:
    labels = case.claim.lines[index].model_extra or {}
    category, units = labels.get("true_category"), labels.get("covered_units")
    if not isinstance(category, str) or not case.terms.knows(category):
        names = ", ".join([*case.terms.categories, OTHER])
        raise _invalid(f"label the line with one of {names}", f"lines[{index}].true_category")
    if type(units) is not int or not 0 <= units <= MOST_UNITS:
        message = f"label the line with a whole number from 0 to {MOST_UNITS:,}"
        raise _invalid(message, f"lines[{index}].covered_units")
    return category, units


def _invalid(message: str, path: str) -> CheckError:
    return CheckError(ErrorCode.INVALID_CLAIM, message, path=path)
