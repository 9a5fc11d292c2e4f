"""The result reports. No field may pay, approve, refuse, waive, write off, bill or amend."""

import re
from pathlib import Path

import pytest
from pydantic import BaseModel, create_model

from policy.errors import ErrorCode
from policy.results.result import Failure, Result

RESULTS_PAGE = (Path(__file__).parents[2] / "docs/integrator/results.md").read_text()

ACTS = re.compile(
    r"pay|paid|reimburs|approv|authori[sz]|sign.?off|signed|refus|reject|den[yi]|declin|waive"
    r"|writ\w*.?off|bill|invoice|amend|adjust|overrid|assign|escalat|reviewer|decision|action",
    re.IGNORECASE,
)
# A new field fails here until someone has asked whether it acts, and added it.
REPORTING_FIELDS = """
    also_breaches amount amount_at_issue amount_at_issue_total answered_by cached_tokens cap
    cause check citation claim_id claimant clause client client_cap client_row client_source code
    coded_category confidence conflict cost_usd covered_units currency date description details
    disposition engagement_id error evidence findings firm_cap firm_row firm_source input_sha256
    input_tokens line line_id lines message metadata model needs_review output_tokens path
    prompt_version provenance query_lines questions read_by reader recommendation related
    retryable revision schema_version source submitted terms_sha256 terms_source terms_version
    text true_category unchecked unit units verdict warnings why
    balance cash_advance claimed company_funded out_of_pocket personal reclaimable_vat totals
    conversion exchange_rates from_currency rate rate_date to_currency
    allowance answer at_issue_once_mended basis document facts finest_category left_out name
    outcomes quantity quote reminders section uncertain
    file page printed receipts sha256 value
    grounds supplied supplied_by tax_left_out
"""


def fields_of(*models):
    schemas = [model.model_json_schema(mode="serialization") for model in models]
    objects = [each for schema in schemas for each in (schema, *schema["$defs"].values())]
    return {name for each in objects for name in each.get("properties", ())}


def acting_fields(*models):
    return set(filter(ACTS.search, fields_of(*models)))


def test_no_field_acts():
    assert acting_fields(Result, Failure) == set()


def test_every_field_is_a_known_reporting_field():
    assert fields_of(Result, Failure) == set(REPORTING_FIELDS.split())


@pytest.mark.parametrize(
    "name", ["pay", "approver", "refused", "waiver", "write_off", "billable", "amended_amount"]
)
def test_an_acting_field_would_be_caught_however_deep(name):
    inner = create_model("Inner", __base__=BaseModel, **{name: (str, ...)})
    assert acting_fields(create_model("Wider", __base__=Result, more=(list[inner], ...))) == {name}


def test_the_recommendation_is_only_ever_clear_or_query():
    schema = Result.model_json_schema()
    assert schema["properties"]["recommendation"]["enum"] == ["CLEAR", "QUERY"]


def test_every_field_and_error_code_is_documented():
    names = fields_of(Result, Failure) | set(ErrorCode)
    assert {name for name in names if f"`{name}`" not in RESULTS_PAGE} == set()
