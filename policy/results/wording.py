"""The sentences in a result. Code writes them all; a model writes none."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from policy.money import Currency
from policy.results.result import Finding, LineResult
from policy.results.verdicts import Clause, Verdict
from policy.text import counted, line_numbers

REASONS = {
    Verdict.TERMS_CONFLICT: "the client's cap and the firm's differ",
    Verdict.OUTSIDE_ENGAGEMENT: "outside the engagement",
    Verdict.CATEGORY_NOT_REIMBURSABLE: "not a reimbursable category",
    Verdict.MARKUP_NOT_BILLABLE: "carries a markup",
    Verdict.OVER_CAP: "over the cap",
    Verdict.RECEIPT_REQUIRED: "needs a receipt",
    Verdict.APPROVAL_REQUIRED: "needs an approval reference",
    Verdict.ALLOWED: "within the terms",
}
_NOT_FOR_WANT_OF_A_FIELD = {
    Clause.CATEGORY_SCHEDULE: "The terms do not list the category of {lines}.",
    Clause.PER_UNIT_CAP: "The cap could not be worked out for {lines}.",
}


def summary(
    lines: Sequence[LineResult], findings: Sequence[Finding], money: Currency, *, uncertain: bool
) -> str:
    by_verdict: dict[Verdict, list[int]] = {}
    for line in lines:
        if line.verdict is not Verdict.ALLOWED:
            by_verdict.setdefault(line.verdict, []).append(line.line)

    if by_verdict:
        at_issue = money.show(sum((line.amount_at_issue for line in lines), Decimal(0)))
        reasons = "; ".join(f"{line_numbers(ns)}, {REASONS[v]}" for v, ns in by_verdict.items())
        sentences = [f"{at_issue} is at issue: {reasons}."]
    elif uncertain:
        sentences = ["All lines are within the terms that could be checked."]
    else:
        sentences = ["All lines are within the client's terms."]

    if uncertain:
        sentences.extend(_unchecked(lines))
    if asked := [line.line for line in lines if line.questions]:
        sentences.append(f"A question is open on {line_numbers(asked)}.")
    if findings:
        sentences.append(f"See {counted(len(findings), 'finding')}.")
    return " ".join(sentences)


def _unchecked(lines: Sequence[LineResult]) -> Iterator[str]:
    skipped = {clause: [x.line for x in lines if clause in x.unchecked] for clause in Clause}
    for clause, sentence in _NOT_FOR_WANT_OF_A_FIELD.items():
        if numbers := skipped.pop(clause):
            yield sentence.format(lines=line_numbers(numbers))
    if fields := [clause for clause, numbers in skipped.items() if numbers]:
        yield f"The input has no field for: {', '.join(fields)}."
