"""The standard categories, and the common names that expense systems give them."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from policy.fields import Name
from policy.text import normalise

OTHER = "other"
"""A reading's category for an expense that is none of those it was offered."""


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    definition: str
    unit: str | None


STANDARD = {
    category.name: category
    for category in (
        Category("air-economy", "a flight in the lowest cabin", "journey"),
        Category("air-premium", "a flight in any higher cabin, or a paid upgrade", "journey"),
        Category("hotel", "accommodation", "night"),
        Category(
            "meals",
            "the claimant or the firm's people eating while working or travelling, "
            "with no client guest",
            "person-day",
        ),
        Category("client-entertainment", "a meal or event with a guest from the client", "person"),
        Category(
            "staff-entertainment",
            "a social or celebration for the firm's own people, where no work is done",
            None,
        ),
        Category("ground-transport", "taxi, rail, car hire, mileage", "journey"),
        Category("courier-print", "courier, copying and print bought at cost", "item"),
        Category(
            "admin-recovery",
            "the firm's own file, overhead or admin charge, paid to nobody outside",
            None,
        ),
    )
}

# The E-codes are UTBMS expense codes. "Travel" and E110 could be several things, so they are read.
_COMMON_NAMES = {
    "air-economy": "air airfare airfares air-fare air-travel airline flight flights economy",
    "air-premium": "business-class first-class premium-economy",
    "hotel": "hotels lodging accommodation accommodations",
    "meals": "meal breakfast lunch dinner food subsistence individual-meals e111",
    "client-entertainment": "entertainment-client entertainment-clients client-meal client-meals",
    "staff-entertainment": "entertainment-staff team-event team-events staff-party",
    "ground-transport": "taxi taxis cab rideshare train rail bus car-hire car-rental rental-car "
    "mileage personal-car-mileage parking tolls public-transport ground-transportation e109",
    "courier-print": "courier couriers printing print copying photocopying postage shipping "
    "e101 e102 e107 e108",
    "admin-recovery": "admin-fee admin-charge overhead",
}
DEFAULT_MAP = {code: name for name, codes in _COMMON_NAMES.items() for code in codes.split()}


def _category_name(name: str) -> str:
    if normalised := normalise(name):
        return normalised
    raise ValueError(f"{name!r} has no letter or digit")


CategoryName = Annotated[Name, AfterValidator(_category_name)]
