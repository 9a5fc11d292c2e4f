import json

import pytest

from adapters.formats import Limits, identify, parse_claim
from adapters.formats.parsed import PARSED, ParsedClaims
from policy.errors import CheckError
from policy.terms.engagement import Engagement
from policy.terms.extending import in_full

LIMITS = Limits()
ROW = {"category": "meals", "reimbursable": True, "cap": "50"}
TERMS = {"currency": "USD", "receipt_threshold": "75", "schedule": [ROW]}
LINE = {"date": "2026-03-02", "category": "meals", "amount": "20", "description": "Lunch"}


def payload(claim_id="C-1", terms=TERMS, line=LINE, **layout):
    claim = {"claim_id": claim_id, "lines": [line], "engagement": terms}
    return json.dumps(claim, **layout).encode()


def test_only_a_claim_that_is_to_be_checked_is_kept_and_only_until_it_is():
    sent = payload("kept")
    identify(sent, LIMITS)
    assert PARSED.take(sent, LIMITS) is None
    identify(sent, LIMITS, to_check=True)
    assert PARSED.take(sent, LIMITS) == parse_claim(sent, LIMITS)
    identify(sent, LIMITS, to_check=True)
    parse_claim(sent, LIMITS)
    assert PARSED.take(sent, LIMITS) is None


def test_a_kept_claim_is_still_held_to_other_limits():
    sent = payload("limited")
    identify(sent, LIMITS, to_check=True)
    with pytest.raises(CheckError, match="MAX_DESCRIPTION_CHARS"):
        parse_claim(sent, Limits(max_description_chars=2))


def test_kept_claims_are_bounded_in_size_and_in_age():
    first, second = payload("C-1"), payload("C-2")
    claim = parse_claim(first, LIMITS)
    small, brief = ParsedClaims(most_bytes=len(first)), ParsedClaims(seconds=0)
    for kept in (small, brief):
        kept.keep(first, LIMITS, claim)
        kept.keep(second, LIMITS, claim)
    assert [small.take(x, LIMITS) for x in (first, second)] == [claim, None]
    assert brief.take(second, LIMITS) is None


def test_claims_share_terms_only_if_they_are_written_alike():
    sent = (payload("C-1"), payload("C-2"), payload(separators=(",", ":")))
    first, second, packed = (parse_claim(each, LIMITS).engagement for each in sent)
    assert first is second
    assert first.schedule[0].source.place == "engagement.schedule[0]"
    assert first.schedule[0].source.text == json.dumps(ROW)
    assert packed.schedule[0].source.text == json.dumps(ROW, separators=(",", ":"))


def test_faults_of_terms_and_of_lines_are_reported_together():
    sent = payload(terms=TERMS | {"currency": "??"}, line=LINE | {"amount": "x"})
    with pytest.raises(CheckError, match=r"lines\[0\]\.amount") as raised:
        parse_claim(sent, LIMITS)
    assert raised.value.path == "engagement.currency"


def test_terms_are_laid_over_their_guidelines_again_only_when_those_change():
    own = Engagement(extends="G")
    old, new = (Engagement.model_validate(TERMS | {"receipt_threshold": x}) for x in (75, 25))
    assert in_full(own, {"G": old}.get) is in_full(own, {"G": old}.get)
    assert in_full(own, {"G": new}.get).receipt_threshold == 25
