"""What a submitter may see of a result. A finding can speak of what others have sent."""

from adapters.ledger import Store
from policy.results.result import Finding, Result

_WITHHELD = "This finding rests on what this sender may not see. A reviewer can see the rest."
# Any sender can name any claimant, and would be shown that person's card statement.
_FROM_STATEMENTS = "card-match"


def as_seen_by(store: Store, result: Result, sender: str) -> Result:
    named = {line.claim_id for finding in result.findings for line in finding.related}
    records = store.claims.get_many(sorted(named), with_outcomes=False)
    own = {record.claim_id for record in records if record.sender == sender}
    findings = tuple(each if _may_see(each, own) else _withheld(each) for each in result.findings)
    return result.model_copy(update={"findings": findings})


def _may_see(finding: Finding, own: set[str]) -> bool:
    if finding.check == _FROM_STATEMENTS or "more_related" in finding.details:
        return False
    return {x.claim_id for x in finding.related} <= own


def _withheld(finding: Finding) -> Finding:
    return Finding(check=finding.check, lines=finding.lines, message=_WITHHELD)
