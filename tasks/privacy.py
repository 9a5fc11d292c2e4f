"""What a submitter may see of a result. Its findings can speak of other senders' claims."""

from adapters.store import Store
from policy.result import Finding, Result

_WITHHELD = "This finding involves another sender's claim. A reviewer can see the rest."


def as_seen_by(store: Store, result: Result, sender: str) -> Result:
    named = {line.claim_id for finding in result.findings for line in finding.related}
    records = store.claims.get_many(sorted(named), with_outcomes=False)
    own = {record.claim_id for record in records if record.sender == sender}
    findings = tuple(
        finding
        if all(line.claim_id in own for line in finding.related)
        else Finding(check=finding.check, lines=finding.lines, message=_WITHHELD)
        for finding in result.findings
    )
    return result.model_copy(update={"findings": findings})
