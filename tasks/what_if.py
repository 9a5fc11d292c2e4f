"""Trying proposed terms on finished claims. It publishes nothing and calls no reader."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from pydantic import BaseModel, Field

from adapters.formats import Limits, parse_claim
from adapters.ledger import Store
from policy.errors import CheckError
from policy.money import Amount
from policy.results.result import Failure, Result
from policy.review.what_if import ChangedLine, changed_lines
from policy.rules.reference import Reference
from policy.terms.engagement import Engagement
from tasks.terms import as_they_would_stand


class WhatIf(BaseModel):
    engagement_ids: list[str] = Field(description="Those proposed, and those that extend them.")
    claims: int = Field(description="How many finished claims were compared.")
    changes: list[ChangedLine]
    difference: dict[str, Amount] = Field(description="In the amount at issue, by currency.")
    failures: list[Failure] = Field(description="Claims that the proposed terms could not check.")


def what_if(
    store: Store, proposed: Sequence[Engagement], limits: Limits, reference: Reference
) -> WhatIf:
    engagements = as_they_would_stand(store, proposed)
    claims, changes, failures = 0, list[ChangedLine](), []
    for name, terms in engagements.items():
        for payload, stored_result in store.listings.finished(name):
            result = Result.model_validate_json(stored_result)
            try:
                claim = parse_claim(payload, limits)
                changes += changed_lines(claim, result, terms.in_full, reference)
                claims += 1
            except CheckError as error:
                failures.append(Failure.of(error, result.claim_id, result.metadata))
    return WhatIf(
        engagement_ids=list(engagements),
        claims=claims,
        changes=changes,
        difference=_difference(changes),
        failures=failures,
    )


def _difference(changes: Sequence[ChangedLine]) -> dict[str, Decimal]:
    difference = defaultdict[str, Decimal](Decimal)
    for change in changes:
        difference[change.before.currency] -= change.before.amount_at_issue
        difference[change.after.currency] += change.after.amount_at_issue
    return difference
