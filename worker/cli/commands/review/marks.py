"""`review` and `withdraw`: what a person decides about a claim, recorded beside its result."""

from typing import Annotated

from typer import Option

from policy.errors import UsageError
from policy.review.marks import Mark
from policy.review.status import ReviewStatus
from worker.cli.options import AsJson, ClaimId
from worker.cli.output.terminal import print_json, say
from worker.connection import connected
from worker.settings import load_settings

_By = Annotated[str, Option(metavar="NAME", help="Who says so.")]


def review(
    claim_id: ClaimId,
    mark: Annotated[Mark, Option(help="What you say of it. `open` undoes a mark.")],
    by: _By,
    line: Annotated[int | None, Option(metavar="N", help="The line's number.")] = None,
    finding: Annotated[
        str | None, Option(metavar="CHECK", help="A check's findings; with --line, on that line.")
    ] = None,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Needed to set aside.")] = None,
    as_json: AsJson = False,
) -> None:
    """Mark a line or a finding as upheld, set aside or asked."""
    from tasks.review.marks import mark as mark_items

    if line is None and finding is None:
        raise UsageError("Give --line or --finding.")
    if mark is Mark.SET_ASIDE and not (reason or "").strip():
        raise UsageError("Give a --reason for setting it aside.")
    with connected(load_settings()) as store:
        marked = mark_items(store, claim_id, mark, by=by, reason=reason, line=line, finding=finding)
    if as_json:
        status = ReviewStatus.of(marked.review).model_dump(mode="json")
        replaced = [each.model_dump(mode="json") for each in marked.replaced]
        print_json({"claim_id": claim_id, "review": status, "replaced": replaced})
        return
    for each in marked.markings:
        say(f"Marked {each.item_name} as {each.mark}.")
    for each in marked.replaced:
        say(f"That replaces a mark on {each.item_name}: {each.in_words}.")
    say(f"{claim_id} is {marked.review.state}.")


def withdraw(
    claim_id: ClaimId,
    by: _By,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why it is withdrawn.")] = None,
    undo: Annotated[bool, Option("--undo", help="Put a withdrawn claim back.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take a claim that was sent by mistake out of every total and check."""
    from tasks.review.withdraw import undo_withdrawal
    from tasks.review.withdraw import withdraw as withdraw_claim

    if not (undo or reason):
        raise UsageError("Give a --reason for withdrawing it.")
    with connected(load_settings()) as store:
        act = undo_withdrawal if undo else withdraw_claim
        rechecked = act(store, claim_id, by=by, reason=reason or "")
    outcome = "reinstated" if undo else "withdrawn"
    if as_json:
        print_json({"claim_id": claim_id, "outcome": outcome, "rechecked": rechecked})
        return
    say(f"{claim_id} is {outcome}.")
    if rechecked:
        say(f"Checked again, since it may bear on them: {', '.join(rechecked)}.")
