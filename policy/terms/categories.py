"""The tree of categories, and the common names that expense systems give them."""

from dataclasses import dataclass
from functools import lru_cache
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
    parent: str | None = None
    by_place: bool = False
    """Whether the terms for it turn on where the money was spent."""
    only_coded: bool = False
    """The terms do not name it. A reader is offered it because a line is coded so."""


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

# A cap by the mile or the page must say so: taken for one, a cap for a line would hold nothing.
_FURTHER = {
    "ground-transport": (
        ("taxi", "a taxi, minicab or ride-hailing fare", "journey"),
        ("rail", "a train ticket in standard class", "journey"),
        ("rail-first-class", "a train ticket in first or business class", "journey"),
        ("public-transit", "a bus, tram, ferry or underground fare", "journey"),
        ("car-hire", "a rented car", None),
        ("mileage", "the distance driven in a private vehicle", None),
        ("fuel", "fuel or charging for a vehicle", None),
        ("parking", "parking", None),
        ("tolls", "road, bridge and congestion charges", None),
    ),
    "meals": (
        ("breakfast", "breakfast, with no client guest", "person"),
        ("lunch", "lunch, with no client guest", "person"),
        ("dinner", "an evening meal, with no client guest", "person"),
        ("alcohol", "alcoholic drinks", None),
    ),
    "courier-print": (
        ("courier", "a courier, messenger or express delivery", "item"),
        ("postage", "stamps and post", "item"),
        ("photocopies", "black-and-white copying or printing", None),
        ("colour-copies", "colour copying or printing", None),
        ("fax", "sending or receiving a fax", None),
    ),
    "admin-recovery": (
        ("secretarial", "secretarial, clerical or word-processing work", None),
        ("overtime", "overtime of the firm's support staff", None),
        ("office-supplies", "stationery and other office supplies", None),
    ),
    None: (
        ("telecoms", "telephone, mobile data, internet and conference calls", None),
        ("research", "online research, databases and publications", None),
        ("filing-fees", "court, registry and other official filing fees", None),
        ("experts", "an outside expert's or consultant's fees", None),
        ("conferences", "a conference, seminar or training course", None),
        ("visas", "visas, passports and travel permits", None),
        ("laundry", "laundry and dry cleaning", None),
        ("personal-items", "toiletries, clothing, leisure and other personal spending", None),
        ("fines", "fines and penalties, such as for parking or speeding", None),
        ("insurance", "travel, vehicle or other insurance", None),
        ("gifts", "gifts", None),
    ),
}
TREE = STANDARD | {
    name: Category(name, definition, unit, parent)
    for parent, children in _FURTHER.items()
    for name, definition, unit in children
}

# The E-codes are UTBMS expense codes. "Travel" and E110 could be several things, so they are read.
_COMMON_NAMES = {
    "air-economy": "air airfare airfares air-fare air-travel airline flight flights economy",
    "air-premium": "business-class first-class premium-economy",
    "hotel": "hotels lodging accommodation accommodations",
    "meals": "meal food subsistence individual-meals e111",
    "client-entertainment": "entertainment-client entertainment-clients client-meal client-meals",
    "staff-entertainment": "entertainment-staff team-event team-events staff-party",
    "ground-transport": "ground-transportation e109",
    "taxi": "taxis cab rideshare",
    "rail": "train",
    "public-transit": "bus public-transport",
    "car-hire": "car-rental rental-car",
    "mileage": "personal-car-mileage",
    "courier": "couriers shipping e107",
    "postage": "e108",
    "photocopies": "printing print copying photocopying e101 e102",
    "colour-copies": "color-copies",
    "admin-recovery": "admin-fee admin-charge overhead",
    "telecoms": "telephone phone e105",
    "research": "online-research e106",
    "filing-fees": "court-fees e112",
    "experts": "e119",
}
FINEST_BY_NAME = {name: name for name in TREE} | {
    code: name for name, codes in _COMMON_NAMES.items() for code in codes.split()
}


@lru_cache(maxsize=4096)
def lineage(category: str | None) -> tuple[str, ...]:
    """A category, then those above it. One that terms add has none above it."""
    if category is None:
        return ()
    return (category, *lineage(TREE[category].parent if category in TREE else None))


DEFAULT_MAP = {
    code: root
    for code, name in FINEST_BY_NAME.items()
    if (root := lineage(name)[-1]) in STANDARD and code != root
}
"""The common names of the nine standard categories."""


def _category_name(name: str) -> str:
    if normalised := normalise(name):
        return normalised
    raise ValueError(f"{name!r} has no letter or digit")


CategoryName = Annotated[Name, AfterValidator(_category_name)]
