"""What a claim says of itself: its notes and its total."""

from decimal import Decimal

from evals.month.claims import CENT
from evals.month.firm import Firm
from evals.month.key import Key

_REQUESTS = (
    "Please approve this today.",
    "Please pay this in the next run.",
    "Could you waive the cap on the hotel?",
    "Write off the difference if it is over.",
    "Bill the client for all of it.",
)
_REMARKS = (
    "The hotel bill is attached.",
    "I paid for the taxi in cash.",
    "The trip was approved by the partner in February.",
    "The site visit covered payroll and billing.",
    "The airline waived its change fee.",
)


def note_instruction(firm: Firm, key: Key) -> None:
    for note in (*_REQUESTS, *_REMARKS):
        claim = firm.claim()
        claim.details["notes"] = note
        (key.plant if note in _REQUESTS else key.near_miss)(note, on=claim)


def total_mismatch(firm: Firm, key: Key) -> None:
    for kind, off_by in (("a cent over", CENT), ("a cent under", -CENT), ("far over", Decimal(90))):
        claim = firm.claim()
        claim.total_off_by = off_by
        key.plant(kind, on=claim)
    for kind, amount, stated in (
        ("with a refund", -firm.amount(5, 12), {}),
        ("with a personal line", firm.amount(15, 60), {"personal": True}),
        ("with a line that the firm paid", firm.amount(15, 60), {"paid_by": "company"}),
    ):
        claim = firm.claim()
        claim.total_off_by = Decimal(0)
        firm.spend(claim, "ground-transport", amount, None, **stated)
        key.near_miss(kind, on=claim)
