"""Card lines against the statement. No ordinary line is as dear as these, so none can match."""

from evals.month.claims import CENT, DAY, MonthClaim, MonthLine
from evals.month.firm import DISTANCES, TRIP_STARTS, Firm
from evals.month.key import Key

_CARD = "company-card"


def card_match(firm: Firm, key: Key) -> None:
    _lines_without_transactions(firm, key)
    _transactions_without_lines(firm, key)
    _by_id(firm, key)


def _lines_without_transactions(firm: Firm, key: Key) -> None:
    line = _purchase(firm)
    key.plant("not on the statement", line, amount=line.amount)

    line = _purchase(firm)
    firm.charge_card(line, cardholder="Facilities Desk")
    key.plant("on someone else's card", line, amount=line.amount)

    for kind, sign in (("after", 1), ("before", -1)):
        for beyond in (1, 0):
            claim = _trip(firm)
            line = _purchase(firm, claim)
            line.day = claim.end if sign > 0 else claim.start
            firm.charge_card(line, day=line.day + sign * (claim.terms.card_days + beyond) * DAY)
            when = "a day too long" if beyond else "as long as allowed"
            key.either(f"charged {when} {kind}", line, amount=line.amount * beyond)

    line = _purchase(firm)
    firm.charge_card(line, amount=line.amount + CENT)
    key.plant("a cent apart: the line", line, amount=line.amount)
    key.plant("a cent apart: the transaction", on=line.claim, amount=line.amount + CENT)

    line = _purchase(firm)
    given, family = line.claim.claimant.upper().split()
    firm.charge_card(line, cardholder=f"{family}, {given}")
    key.near_miss("the name as a bank writes it", line)
    key.near_miss("paid out of pocket", _purchase(firm, paid_by="claimant"))


def _transactions_without_lines(firm: Firm, key: Key) -> None:
    for kind, day, sign, is_planted in (
        ("on the trip's first day", 0, 1, True),
        ("on the trip's last day", 2, 1, True),
        ("the day before the trip", -1, 1, False),
        ("the day after the trip", 3, 1, False),
        ("a credit", 1, -1, False),
    ):
        line = _purchase(firm)
        claim = line.claim
        firm.charge_card(line, day=claim.start + day * DAY, amount=sign * line.amount)
        claim.lines.remove(line)
        if is_planted:
            key.plant(f"no line, {kind}", on=claim, amount=line.amount)
        else:
            key.near_miss(f"no line, {kind}", on=claim)

    line = _purchase(firm)
    firm.charge_card(line)
    firm.charge_card(line)
    key.plant("charged twice and claimed once", on=line.claim, amount=line.amount)

    for distance in DISTANCES:
        line = _purchase(firm)
        firm.charge_card(line)
        later = firm.later_claim(line.claim, distance, same_claimant=True)
        key.near_miss(f"its line is in an earlier claim, {distance}", on=later)


def _by_id(firm: Firm, key: Key) -> None:
    line = _purchase(firm)
    line.details["card_transaction_id"] = firm.charge_card(line, amount=line.amount - CENT).id
    key.plant("an id whose amount is a cent less", line, amount=CENT)

    line = _purchase(firm)
    line.details["card_transaction_id"] = "T-404"
    key.plant("an id that is on no statement", line, amount=line.amount)

    line = _purchase(firm)
    transaction = firm.charge_card(line, cardholder="Facilities Desk", day=line.day - 6 * DAY)
    line.details["card_transaction_id"] = transaction.id
    key.near_miss("an id on someone else's card", line)


def _trip(firm: Firm) -> MonthClaim:
    """Well inside the statement's period."""
    return firm.only_claim(firm.random.choice(TRIP_STARTS[2:-1]))


def _purchase(firm: Firm, claim: MonthClaim | None = None, paid_by: str = _CARD) -> MonthLine:
    merchant, amount = firm.rare_merchant("courier-print"), firm.amount(600, 740)
    return firm.spend(
        claim or _trip(firm), "courier-print", amount, merchant=merchant, paid_by=paid_by
    )
