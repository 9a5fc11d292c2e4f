"""Checks that give findings for a person. None of them changes a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel, create_model

from policy.audit.check import MOST_WARNINGS, ReceiptParameters
from policy.audit.checks import ALWAYS_ON, OPTIONAL
from policy.audit.subject import Sources, Spend, Subject
from policy.fields import Frozen
from policy.history.lookup import MOST_CLAIMS_A_KEY
from policy.receipt import Attachment
from policy.result import Finding
from policy.terms import Engagement, Parameters
from policy.wording import counted, line_numbers

__all__ = ["CHECK_IDS", "Sources", "Spend", "Subject", "audit", "needs_receipts"]

CHECK_IDS = tuple(check.id for check in (*ALWAYS_ON, *OPTIONAL))

_NO_PARAMETERS = Parameters()
_ON = (None, True, "true")  # YAML leaves it as text.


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


def parameters_from(stated: object) -> dict[str, Parameters]:
    """Validate an engagement's `audit` key. A check that is named is on, even with null."""
    if isinstance(stated, dict):
        stated = {name: {} if each in _ON else each for name, each in stated.items()}
    validated = setup_model().model_validate({} if stated is None else stated)
    return {name: each for name, each in validated if each is not None}


@cache
def setup_model() -> type[BaseModel]:
    fields: dict[str, Any] = {check.id: (check.parameters, None) for check in OPTIONAL}
    return create_model("Audit", __base__=Frozen, **fields)
