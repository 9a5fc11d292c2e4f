"""The same charge or the same receipt twice, and resubmissions."""

from typing import Any

from evals.month import paper
from evals.month.claims import CENT, DAY, MonthClaim, MonthLine
from evals.month.firm import DISTANCES, Distance, Firm
from evals.month.key import Key

_TAXI = "ground-transport"


def duplicate(firm: Firm, key: Key) -> None:
    _same_charge(firm, key)
    _nearly_the_same_charge(firm, key)
    _same_receipt(firm, key)
    for distance in DISTANCES:
        _resubmissions(firm, key, distance)


def _same_charge(firm: Firm, key: Key) -> None:
    first = _fare(firm)
    key.plant("in one claim", _again(firm, first, first.claim), amount=first.amount)
    for distance in DISTANCES:
        for kind, relation in (
            ("same claimant", {"same_claimant": True}),
            ("other claimant", {}),
            ("other engagement", {"same_terms": False}),
        ):
            first = _fare(firm)
            second = _again(firm, first, firm.later_claim(first.claim, distance, **relation))
            key.plant(f"{kind}, {distance}", first, second, amount=first.amount)
    first = _fare(firm)
    later = firm.later_claim(first.claim, "far")
    second = _again(firm, first, later, merchant=str(first.merchant).upper())
    key.plant("merchant in capitals", first, second, amount=first.amount)


def _nearly_the_same_charge(firm: Firm, key: Key) -> None:
    for distance in DISTANCES:
        sign = firm.random.choice((1, -1))
        for kind in ("a cent apart", "a day apart", "look-alike merchant", "its refund"):
            first = _fare(firm)
            differences: dict[str, dict[str, Any]] = {
                "a cent apart": {"amount": first.amount + sign * CENT},
                "a day apart": {"day": first.day + sign * DAY},
                "look-alike merchant": {"merchant": f"New {first.merchant}"},
                "its refund": {"amount": -first.amount},
            }
            later = firm.later_claim(first.claim, distance, same_claimant=sign > 0)
            key.near_miss(
                f"{kind}, {distance}", first, _again(firm, first, later, **differences[kind])
            )


def _same_receipt(firm: Firm, key: Key) -> None:
    """The second line names no merchant, so that only the file can give it away."""
    for distance in DISTANCES:
        for renamed in (False, True):
            first = _fare(firm)
            paper.attach(firm, first)
            later = firm.later_claim(first.claim, distance, same_claimant=not renamed)
            second = _again(firm, first, later, merchant=None)
            paper.attach_again(firm, first, second, renamed=renamed)
            kind = "same file under another name" if renamed else "same file"
            key.plant(f"{kind}, {distance}", first, second, amount=first.amount)
    first = _fare(firm)
    later = firm.later_claim(first.claim, "adjacent")
    second = _again(firm, first, later, merchant=firm.rare_merchant(_TAXI))
    paper.attach(firm, first)
    paper.attach(firm, second)
    key.near_miss("two files with one date and total", first, second)


def _resubmissions(firm: Firm, key: Key, distance: Distance) -> None:
    kept = _fare(firm)
    _resubmit(firm, kept.claim, firm.after(kept.claim.sent, distance))
    key.near_miss(f"its own earlier version, {distance}", kept)

    withdrawn = _fare(firm)
    withdrawn.only_in = "first"
    _resubmit(firm, withdrawn.claim, firm.after(withdrawn.claim.sent, distance))
    moved = _again(firm, withdrawn, firm.later_claim(withdrawn.claim, "adjacent"))
    key.near_miss(f"withdrawn from the first claim, {distance}", moved)

    senior = _fare(firm)
    copy = _again(firm, senior, firm.later_claim(senior.claim, distance))
    _resubmit(firm, senior.claim, firm.after(copy.claim.sent, distance))
    key.plant(f"first claim sent again afterwards, {distance}", senior, copy, amount=copy.amount)
    key.near_miss(f"a kept line keeps its seniority, {distance}", senior)

    early = firm.claim()
    first = _fare(firm, firm.later_claim(early, distance))
    added = _again(firm, first, early)
    added.only_in, early.resent = "last", firm.after(first.claim.sent, distance)
    key.plant(f"added to an earlier claim, {distance}", first, added, amount=added.amount)

    renumbered = _fare(firm)
    claim = renumbered.claim
    firm.spend(claim, _TAXI, firm.amount(15, 60), claim.start).only_in = "first"
    claim.resent = firm.after(claim.sent, distance)
    copy = _again(firm, renumbered, firm.later_claim(claim, "adjacent"))
    key.plant(f"first line renumbered, {distance}", renumbered, copy, amount=copy.amount)


def _fare(firm: Firm, claim: MonthClaim | None = None) -> MonthLine:
    merchant = firm.rare_merchant(_TAXI)
    return firm.spend(claim or firm.claim(), _TAXI, firm.amount(18, 140), merchant=merchant)


def _again(firm: Firm, line: MonthLine, claim: MonthClaim, **differences: Any) -> MonthLine:
    facts: dict[str, Any] = {"amount": line.amount, "day": line.day, "merchant": line.merchant}
    return firm.spend(claim, line.category, **facts | differences)


def _resubmit(firm: Firm, claim: MonthClaim, when: float) -> None:
    """With a line that was forgotten the first time."""
    firm.spend(claim, "courier-print", firm.amount(8, 60)).only_in = "last"
    claim.resent = when
