from decimal import Decimal
from pathlib import Path

import pytest

from adapters.formats import Limits, load_terms
from adapters.formats.terms.as_yaml import terms_as_yaml
from policy.terms.engagement import Engagement
from tests.support.claims import terms

EXAMPLES = Path(__file__).parents[3] / "examples"
AWKWARD = [
    "null",
    "~",
    "no",
    "007",
    "a: b, #c",
    'say "x"\n\tcategory\n',
    "£ é \x1b\u202e\x85",
    "<<",
]


def read_back(engagement, folder):
    path = folder / "terms.yaml"
    path.write_text(terms_as_yaml(engagement), encoding="utf-8")
    [again] = load_terms(path, Limits())
    return again


def test_the_examples_read_back_to_the_same_hash(tmp_path):
    engagements = [x for path in EXAMPLES.rglob("terms.yaml") for x in load_terms(path, Limits())]
    assert engagements
    assert [read_back(x, tmp_path).sha256 for x in engagements] == [x.sha256 for x in engagements]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text_and_null_stays_null(text, tmp_path):
    row = {"category": "mileage", "reimbursable": True, "unit": "mile", "cap": "0.725"}
    row |= {"when": {"from": "2026-04-01"}, "receipt_threshold": None, "basis": {"quote": text}}
    table = {"category": "hotel", "reimbursable": True, "cap": {"table": "gsa"}}
    audit = {"duplicate": {}, "claim-age": {"days": 30}}
    stated = terms(engagement_id="007", schedule=[row, table], audit=audit, fees=Decimal("1E+3"))
    engagement = Engagement.model_validate(stated)
    again = read_back(engagement, tmp_path)
    assert (again.engagement_id, again.sha256) == ("007", engagement.sha256)
    assert terms_as_yaml(engagement).replace("\n", "").isprintable()
