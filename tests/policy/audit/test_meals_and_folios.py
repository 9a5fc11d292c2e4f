"""attendees, alcohol and personal-items."""

import pytest

from policy.audit.drinks import is_alcohol
from policy.claims.details import Item
from tests.support.audit import audited, found, result_of

MEAL = {"category": "meals"}


def bill(amount, **items):
    rows = [{"description": name, "amount": each} for name, each in items.items()]
    return {"amount": amount, "items": rows}


@pytest.mark.parametrize(
    ("line", "missing"),
    [
        (MEAL | {"amount": "50.00"}, []),
        (MEAL | {"amount": "50.01"}, ["attendees"]),
        (MEAL | {"amount": "150.00", "units": 3}, []),
        (MEAL | {"amount": "150.01", "units": 3}, ["attendees"]),
        (MEAL | {"amount": "50.00", "units": 0}, []),
        (MEAL | {"attendees": "Ana; Bo"}, []),
        (MEAL | {"personal": True}, []),
        ({"category": "client-entertainment", "purpose": " "}, ["purpose"]),
        ({"category": "staff-entertainment"}, ["purpose"]),
        ({"category": "client-entertainment", "purpose": "Closing dinner"}, []),
        ({"category": "hotel"}, []),
    ],
)
def test_attendees_and_purposes(line, missing):
    result = result_of(audited("attendees", {"per_person": "50"}, line))
    assert ([each.details["missing"] for each in result.findings], result.warnings) == (missing, ())


@pytest.mark.parametrize(
    ("check", "lines", "warning"),
    [
        ("attendees", [MEAL, {}], "line 1: the terms set no per_person amount"),
        ("alcohol", [MEAL, {}], "line 1: the bill is not itemised"),
        ("personal-items", [MEAL, {}], "line 2: the hotel's bill is not itemised"),
    ],
)
def test_only_the_lines_that_a_check_is_about_are_warned_of(check, lines, warning):
    result = result_of(audited(check, {}, *lines))
    assert found(result) == []
    assert result.warnings == (f"The {check} check could not cover {warning}.",)


@pytest.mark.parametrize(
    ("parameters", "line", "amount"),
    [
        ({}, bill("100.00", Steak="75.00", Wine="25.00"), None),
        ({}, bill("100.00", Steak="74.99", Wine="20.00", Beer="5.01"), "25.01"),
        ({"share": "0.4"}, bill("100.00", Steak="50.00", Wine="40.00"), None),
        ({"share": 0}, bill("100.00", Steak="99.99", Wine="0.01"), "0.01"),
        ({"share": 0}, bill("100.00", Steak="100.00"), None),
        ({"share": 0}, bill("60.00", Steak="60.00", Wine="40.00"), None),
        ({}, bill("30.00", Steak="60.00", Wine="40.00"), "30.00"),
        ({}, bill("40.00", Wine="40.00") | {"category": "client-entertainment"}, "40.00"),
        ({}, bill("40.00", Wine="40.00") | {"category": "hotel"}, None),
        ({}, bill("40.00", Wine="40.00") | {"personal": True}, None),
    ],
)
def test_alcohol_over_its_share(parameters, line, amount):
    result = result_of(audited("alcohol", parameters, MEAL | line))
    assert (found(result), result.warnings) == ([([1], amount)] if amount else [], ())


@pytest.mark.parametrize(
    ("description", "category", "expected"),
    [
        *(
            (each, None, True)
            for each in (
                *("2 x BEERS", "G&T", "Rum and ginger beer", "Beer & pizza", "Côtes Rosé 175ml"),
                *("Pinot Noir (bottle)", "Glass of port", "Pimm's jug", "Wine 10.0"),
            )
        ),
        *(
            (each, None, False)
            for each in (
                *("Ginger ale", "Root beer", "Beer-battered fish", "Red wine sauce", "Rum baba"),
                *("Virgin mojito", "Alcohol-free lager", "Lager, non alcoholic", "Heineken 0.0%"),
                *("Steak & ale pie", "Prawn cocktail", "Scotch egg", "Mussels in white wine"),
                *("Bourbon maple glaze", "Rump steak", "Kale", "Rum & raisin ice cream"),
            )
        ),
        ("Ch. Musar 2016", "Alcohol", True),
        ("Ginger beer", "alcohol", True),
        ("Merlot", "Drinks", True),
        ("Lemonade", "Drinks", False),
        ("Mojito", "Non-alcoholic", False),
        ("Bourbon burger", "Food", False),
        ("Champagne oysters", "Starters", False),
        ("Merlot", "Food and drink", True),
    ],
)
def test_what_counts_as_alcohol(description, category, expected):
    assert is_alcohol(Item(description=description, category=category, amount=1)) is expected


@pytest.mark.parametrize(
    ("parameters", "item", "is_personal"),
    [
        ({}, {"description": "Minibar"}, True),
        ({}, {"description": "MINI-BAR 12/02"}, True),
        ({}, {"description": "Mini bar"}, True),
        ({}, {"description": "In-room films"}, True),
        ({}, {"description": "Hot stones", "category": "Spa"}, True),
        ({}, {"description": "Sparkling water"}, False),
        ({}, {"description": "Parking, Leamington Spa"}, False),
        ({}, {"description": "Laundry"}, False),
        ({}, {"description": "Minibar refund", "amount": "-20.00"}, False),
        ({"items": ["laundry"]}, {"description": "Laundry"}, True),
        ({"items": ["laundry"]}, {"description": "Minibar"}, False),
        ({"items": ["mini-bars"]}, {"description": "Minibar"}, True),
    ],
)
def test_personal_items_in_a_folio(parameters, item, is_personal):
    items = [{"description": "Room", "amount": "240.00"}, {"amount": "20.00"} | item]
    result = result_of(audited("personal-items", parameters, {"items": items}))
    assert found(result) == [([1], "20.00")] * is_personal
    assert [each.details["business"] for each in result.findings] == ["240.00"] * is_personal


@pytest.mark.parametrize(
    "line",
    [
        bill("240.00", Room="240.00", Minibar="20.00"),
        bill("20.00", Minibar="20.00") | {"personal": True},
    ],
)
def test_items_that_the_claimant_has_set_aside_need_no_finding(line):
    assert found(result_of(audited("personal-items", {}, line))) == []
