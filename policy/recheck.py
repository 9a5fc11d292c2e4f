"""From two readings a line to the whole result. Nothing else that a reader says is used."""

from collections.abc import Mapping
from dataclasses import dataclass

from policy.audit.checks.vat_invoice import reclaimable_vat
from policy.audit.run import audit
from policy.audit.subject import Sources, Spend, Subject
from policy.claims.reading import PERSON, Reading, Usage
from policy.fields import Source
from policy.results.result import Cause, Conflict, LineResult, Provenance, Result
from policy.results.verdicts import Verdict
from policy.results.wording import summary
from policy.rules.case import Case, source_of
from policy.rules.questions import questions_on
from policy.rules.rulebook import CONFLICT, Expense, Ruling, rule_on
from policy.rules.totals import totals_of
from policy.rules.trust import believe, fallback_warning
from policy.terms.engagement import TermsRow


@dataclass(frozen=True, slots=True)
class Run:
    """Facts about one check of a claim, which the result records but does not depend on."""

    input_sha256: str
    reader: str
    model: str | None = None
    prompt_version: str | None = None
    usage: Usage = Usage()
    revision: int = 1
    cause: Cause = Cause.SUBMITTED


def recheck(case: Case, readings: Mapping[int, Reading], sources: Sources, run: Run) -> Result:
    claim, terms = case.claim, case.terms
    lines, confidences, warnings, uncertain = [], [], list(case.warnings), False
    for index, (line, text) in enumerate(zip(case.lines, case.texts, strict=True)):
        reading, fallback = believe(readings.get(line.line), text, terms)
        expense = Expense(
            line, reading.true_category, reading.covered_units, terms, claim.not_supplied
        )
        ruling = rule_on(expense)
        lines.append(_line_result(case, index, reading, expense, ruling))
        uncertain |= ruling.uncertain
        if reading.confidence is not None:
            confidences.append(reading.confidence)
        if fallback:
            warnings.append(fallback_warning(line.line, fallback))

    audited = audit(Subject(case, list(map(Spend, claim.lines, lines)), sources))
    findings = tuple(audited.findings)
    queried = tuple(line.line for line in lines if line.verdict is not Verdict.ALLOWED)
    asked = any(line.questions for line in lines)
    return Result(
        claim_id=claim.claim_id,
        revision=run.revision,
        cause=run.cause,
        metadata=claim.metadata,
        client=claim.client or terms.client,
        claimant=claim.claimant,
        engagement_id=claim.engagement_id or terms.engagement_id,
        currency=case.currency.code,
        submitted=claim.submitted,
        recommendation="QUERY" if queried else "CLEAR",
        query_lines=queried,
        amount_at_issue_total=case.currency.round(sum(line.amount_at_issue for line in lines)),
        totals=totals_of(claim, case.claim_currency, reclaimable_vat(case)),
        needs_review=bool(queried or asked or findings or uncertain),
        confidence=round(min(confidences), 4) if confidences else None,
        why=summary(lines, findings, case.currency, uncertain=uncertain),
        lines=tuple(lines),
        findings=findings,
        receipts=tuple(each.as_result() for each in sources.attachments),
        exchange_rates=case.rates.used,
        warnings=(*warnings, *audited.warnings),
        provenance=_provenance(case, run),
    )


def _line_result(
    case: Case, index: int, reading: Reading, expense: Expense, ruling: Ruling
) -> LineResult:
    line, rule, money = expense.line, ruling.rule, case.currency
    source = source_of(case.claim.lines[index], index)
    category = case.terms.categories.get(reading.true_category or "")
    cap = None if rule is CONFLICT else case.terms.cap_for(reading.true_category)
    settled = reading.read_by == PERSON
    return LineResult(
        line=line.line,
        line_id=line.line_id,
        date=line.date,
        description=line.description,
        amount=money.round(line.amount),
        conversion=case.conversions.get(line.line),
        coded_category=case.texts[index].category or line.category,
        units=line.units,
        unit=category.unit if category else None,
        cap=None if cap is None else money.round(cap),
        true_category=reading.true_category,
        covered_units=reading.covered_units,
        read_by=reading.read_by,
        answered_by=reading.answered_by,
        evidence=reading.evidence,
        verdict=rule.verdict,
        clause=rule.clause,
        disposition=rule.disposition,
        amount_at_issue=money.round(ruling.at_issue),
        citation=None if rule.verdict is Verdict.ALLOWED else source.text,
        source=source.place,
        conflict=_conflict(case, reading.true_category or "") if rule is CONFLICT else None,
        also_breaches=ruling.also_breaches,
        unchecked=ruling.unchecked,
        questions=() if settled else questions_on(case, expense, ruling, reading.doubt),
    )


def _conflict(case: Case, category: str) -> Conflict:
    terms = case.terms
    client, firm = terms.rows[category], terms.firm_caps[category]
    client_row = _terms_source(client, f"schedule[{terms.schedule.index(client)}]")
    firm_row = _terms_source(firm, f"firm_policy[{terms.firm_policy.index(firm)}]")
    return Conflict(
        client_cap=case.currency.round(client.cap or 0),
        client_row=client_row.text,
        client_source=client_row.place,
        firm_cap=case.currency.round(firm.cap or 0),
        firm_row=firm_row.text,
        firm_source=firm_row.place,
    )


def _terms_source(row: TermsRow, place: str) -> Source:
    return row.source or Source(place=place, text=row.model_dump_json(exclude_unset=True))


def _provenance(case: Case, run: Run) -> Provenance:
    return Provenance(
        input_sha256=run.input_sha256,
        terms_version=case.terms.terms_version,
        terms_source=case.terms_source,
        terms_sha256=case.terms.sha256,
        reader=run.reader,
        model=run.model,
        prompt_version=run.prompt_version,
        input_tokens=run.usage.input_tokens,
        cached_tokens=run.usage.cached_tokens,
        output_tokens=run.usage.output_tokens,
        cost_usd=run.usage.cost_usd,
    )
