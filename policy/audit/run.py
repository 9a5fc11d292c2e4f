"""Running the checks that are on for a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from policy.audit.checks import ALWAYS_ON, OPTIONAL
from policy.audit.findings import MOST_WARNINGS
from policy.audit.history.lookup import MOST_CLAIMS_A_KEY
from policy.audit.subject import Subject
from policy.claims.receipt import Attachment
from policy.results.result import Finding
from policy.terms.engagement import Engagement
from policy.terms.parameters import Parameters, ReceiptParameters
from policy.text import counted, line_numbers

CHECK_IDS = tuple(check.id for check in (*ALWAYS_ON, *OPTIONAL))

_NO_PARAMETERS = Parameters()


@dataclass(frozen=True, slots=True)
class Audit:
    findings: list[Finding]
    warnings: list[str]


def audit(subject: Subject) -> Audit:
    chosen = subject.terms.audit
    on = [*ALWAYS_ON, *(check for check in OPTIONAL if check.id in chosen)]
    report = Audit([], list(_unread(subject.sources.attachments)))
    for check in on:
        findings, warnings = check.run(subject, chosen.get(check.id, _NO_PARAMETERS))
        report.findings.extend(findings)
        report.warnings.extend(warnings)
    if subject.sources.history.was_cut:
        report.warnings.append(
            f"Over {MOST_CLAIMS_A_KEY} earlier claims share a day and a merchant or claimant, "
            "or a receipt, with this one; only the first were compared with it."
        )
    return report


def _unread(attachments: Sequence[Attachment]) -> Iterator[str]:
    remarked = [(each.line, each.warning) for each in attachments if each.warning]
    yield from (warning for _, warning in remarked[:MOST_WARNINGS])
    if others := [line for line, _ in remarked[MOST_WARNINGS:]]:
        yield (
            f"{counted(len(others), 'more receipt')}, on {line_numbers(sorted(set(others)))}, "
            "could not be read in full."
        )


def needs_receipts(terms: Engagement) -> bool:
    return any(isinstance(each, ReceiptParameters) for each in terms.audit.values())
