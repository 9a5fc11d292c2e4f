"""Versions of terms, and what proposed terms would change."""

from policy.money import currency
from policy.review.what_if import VerdictAndAmount
from policy.text import counted, listed
from tasks.terms import TermsVersion
from tasks.what_if import WhatIf
from worker.cli.output.terminal import print_table, say


def heading(version: TermsVersion) -> str:
    by = f" by {version.by}" if version.by else ""
    return f"Version {version.number}, registered{by} on {version.at:%Y-%m-%d at %H:%M} UTC"


def print_version(version: TermsVersion) -> None:
    say(heading(version))
    for change in version.changes:
        say(f"- {change}")
    if version.number > 1 and not version.changes:
        say("- The same terms, written differently.")


def print_what_if(tried: WhatIf) -> None:
    compared = f"{counted(tried.claims, 'finished claim')} of {listed(tried.engagement_ids)}"
    if not tried.changes:
        say(f"No line would change in {compared}.")
        return
    rows = ((x.claim_id, str(x.line), _told(x.before), _told(x.after)) for x in tried.changes)
    print_table(("Claim", "Line", "Now", "Proposed"), rows)
    moves = [
        f"{currency(code).show(abs(amount))} {'more' if amount > 0 else 'less'}"
        for code, amount in tried.difference.items()
        if amount
    ]
    at_issue = listed(moves) if moves else "the same amount"
    say(f"{counted(len(tried.changes), 'line')} would change in {compared}: {at_issue} at issue.")


def _told(outcome: VerdictAndAmount) -> str:
    amount = outcome.amount_at_issue
    return outcome.verdict + (f", {currency(outcome.currency).show(amount)}" if amount else "")
