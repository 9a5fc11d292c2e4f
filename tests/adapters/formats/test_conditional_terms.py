import json
import re
from pathlib import Path

import pytest
import yaml

from adapters.formats import Limits, load_terms
from policy.errors import CheckError

MANUAL = Path(__file__).parents[3] / "docs" / "reviewer" / "terms-sheets.md"
SHEET = re.findall(r"```csv\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[0]
YAML = """engagement_id: ENG-1
currency: GBP
receipt_threshold: 25
schedule:
  - category: hotel
    when: {city: [London, New York]}
    reimbursable: true
    unit: night
    cap: 350
    basis: {document: letter.pdf, section: 7(b), quote: In London and New York the limit is £350}
  - {category: hotel, when: {from: 2026-04-01}, reimbursable: true, unit: night, cap: 300}
  - {category: hotel, reimbursable: true, unit: night, cap: 280,
     basis: {document: letter.pdf, section: 7(a)}}
  - {category: mileage, reimbursable: true, unit: mile, cap: 0.45, receipt_threshold: null}
  - {category: courier, reimbursable: true, cap: null, markup_up_to: 0.05}
reminders:
  - category: air-economy
    basis: {document: letter.pdf, section: 6.10, quote: Book at least 14 days ahead}
"""
OPENING = "Engagement,E\nCurrency,USD\nReceipt threshold,25\n"


@pytest.fixture
def load(tmp_path):
    def loaded(text, name="t.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return load_terms(tmp_path / name, Limits())[0]

    return loaded


def stated(model):
    return model.model_dump(mode="json", exclude_unset=True, exclude={"source"})


def test_the_manual_s_sheet_says_what_its_yaml_says(load):
    sheet, written = load(SHEET), load(YAML, "t.yaml")
    assert list(map(stated, sheet.schedule)) == list(map(stated, written.schedule))
    assert sheet.sha256 == written.sha256
    assert written.reminders[0].basis.section == "6.10"


def test_codes_that_look_like_yes_and_no_stay_text(load):
    text = YAML.replace("city: [London, New York]", "country: NO")
    terms = load(text.replace("from: 2026-04-01", "state: ON"), "t.yaml")
    assert (terms.schedule[0].when.country, terms.schedule[1].when.state) == (("NO",), ("ON",))


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("Grade", '"Partner, Director"', {"when": {"grade": ["Partner", "Director"]}}),
        ("City", '"Portland, ME"', {"when": {"city": ["Portland, ME"]}}),
        ("Country", "NO", {"when": {"country": ["NO"]}}),
        ("Until", "31 March 2026", {"when": {"until": "2026-03-31"}}),
        ("Flight hours over", "6:30", {"when": {"flight_hours_over": "6.50"}}),
        ("Distance at least", "50 miles", {"when": {"distance_at_least": "50"}}),
        ("Miles at least", "30", {"when": {"miles_at_least": "30"}}),
        ("Trip days over", "5", {"when": {"trip_days_over": "5"}}),
        ("Distance over", "50 miles", {"when": {"distance_over": "50"}}),
        ("Matter", "M-2", {"when": {"matter": ["M-2"]}}),
    ],
)
def test_conditions(load, heading, cell, expected):
    terms = load(f"{OPENING}Category,Reimbursable,Cap,{heading}\ntaxi,y,9,{cell}\ntaxi,y,5,\n")
    assert stated(terms.schedule[0]).items() >= expected.items()
    assert terms.all_matters == ()


@pytest.mark.parametrize(
    ("cell", "cap"),
    [
        ("$0.725", "0.725"),
        ("72.5c", "0.725"),
        ("GSA", {"table": "gsa"}),
        ("mile_rates", {"table": "mile-rates"}),
        ("Table: Rates 2026", {"table": "rates-2026"}),
    ],
)
def test_caps(load, cell, cap):
    terms = load(f"{OPENING}Category,Reimbursable,Unit,Cap\nmileage,yes,mile,{cell}\n")
    assert stated(terms.schedule[0])["cap"] == cap


def test_the_engagement_s_keys_and_a_category_that_is_named_like_one(load):
    above = "Matters,A; B\nUnlisted,Ask\nApproval above,500\nCaps exclude tax,yes\nFees,9000\n"
    terms = load(f"{OPENING}{above}Country,UK\nCategory,Reimbursable\nFees,no\n")
    assert (terms.all_matters, terms.unlisted, terms.fees) == (("A", "B"), "ask", 9000)
    assert (terms.approval_above, terms.caps_exclude_tax, [*terms.rows]) == (500, True, ["fees"])


def test_an_extension_states_only_its_own(load):
    rows = "Category,Reimbursable,Cap,Receipt threshold\ntaxi,y,5,none\n"
    terms = load(f"Engagement,E\nExtends,Acme\n{rows}")
    assert terms.model_fields_set.isdisjoint({"receipt_threshold", "currency"})
    assert stated(terms.schedule[0])["receipt_threshold"] is None


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("London; New York", '"London, New York"', "row 7, city: .* one city or several"),
        ("London; New York,", ",2026-01-01", "row 8 can never be reached"),
        ("London; New York", "any", "more than once .* row 9"),
        ("45p", "45c", "row 10, cap: .* currency, GBP"),
        ("45p", "TBC", "row 10, cap: 'TBC' is not an amount"),
        ("mile,45p", ",45.5p", "row 10, cap: .* fraction of the minor unit"),
        ("5%", "5", "row 11, markup_up_to: '5' is not a percentage"),
        ("reminder,,", "reminder,,9", "row 12: a reminder has"),
        ("City", "Country", "row 7, country.*'London' is not a country"),
    ],
)
def test_faults_in_a_sheet_name_the_row(load, old, new, expected):
    with pytest.raises(CheckError, match=expected):
        load(SHEET.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("cap: 300", "cap: -3", r"line 11, schedule\[1\].cap: -3 is negative"),
        ("from: 2026-04-01", "town: Leeds", r"line 11, schedule\[1\].when.town: unknown key"),
        ("city: [London, New York]", "from: 2026-01-01", "t.yaml:11 can never be reached"),
    ],
)
def test_faults_in_yaml_name_the_line(load, old, new, expected):
    with pytest.raises(CheckError, match=expected):
        load(YAML.replace(old, new), "t.yaml")


def test_faults_in_json_name_the_line(load):
    rows = [f"{{category: taxi, reimbursable: no, when: {{distance_over: {n}}}}}" for n in (5, 9)]
    listed = ",\n".join(json.dumps(yaml.safe_load(row)) for row in rows)
    text = f'{{"currency": "USD", "receipt_threshold": 1, "schedule": [\n{listed}]}}'
    with pytest.raises(CheckError, match=r"line 3, schedule\[1\] can never be reached"):
        load(text, "t.json")
