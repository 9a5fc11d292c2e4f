import json
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from random import Random

import pytest

from evals.month import runs
from evals.month.generator import TERMS_FILE, generate
from evals.month.scoring import differences, score
from policy.audit.checks import ALWAYS_ON, OPTIONAL
from policy.results.result import Finding, RelatedLine

SMALL, FULL = 400, 2000
CHECKS = {check.id for check in (*ALWAYS_ON, *OPTIONAL)}


@pytest.fixture(scope="module")
def month():
    return generate(SMALL, 0)


def faults(cases, findings):
    return [fault for each in score(cases, findings).values() for fault in each.faults]


def first_case(month, kind):
    return next(case for case in month.cases if (case.check, case.kind) == ("duplicate", kind))


def finding_for(case):
    related = [RelatedLine(claim_id=claim_id, line=line) for claim_id, line in case.related]
    return Finding(
        check=case.check, lines=case.numbers, amount=case.amount, message="", related=related
    )


def test_a_seed_always_gives_the_same_claims_and_files(month):
    again = generate(SMALL, 0)

    assert (again.submissions, again.files) == (month.submissions, month.files)
    assert generate(SMALL, 1).submissions != month.submissions


@pytest.mark.parametrize(("size", "fewest"), [(SMALL, 1), (FULL, 20)])
def test_every_check_has_planted_cases_and_near_misses(size, fewest):
    generated = generate(size, 0)
    counts = Counter((case.check, case.is_planted) for case in generated.cases)

    assert len(set(generated.claim_ids)) == size
    assert set(counts) == {(check, planted) for check in CHECKS for planted in (True, False)}
    assert min(counts.values()) >= fewest


def test_every_check_is_on_in_every_engagement(month):
    for terms in json.loads(month.files[TERMS_FILE]):
        assert set(terms["audit"]) == {check.id for check in OPTIONAL}


@pytest.mark.parametrize(
    ("changes", "missed", "stray"),
    [
        ([{}], 0, 0),
        ([], 1, 0),
        ([{}, {}], 0, 1),
        ([{"lines": (99,)}], 1, 1),
        ([{"amount": Decimal("0.01")}], 1, 1),
        ([{"related": ()}], 1, 1),
    ],
    ids=["right", "missing", "twice", "other line", "other amount", "no partner"],
)
def test_a_planted_case_needs_exactly_its_finding(month, changes, missed, stray):
    case = first_case(month, "other claimant, far")
    findings = [finding_for(case).model_copy(update=change) for change in changes]

    scored = score([case], {case.claim.claim_id: findings})["duplicate"]

    assert (len(scored.missed), len(scored.stray)) == (missed, stray)


def test_a_finding_on_either_line_of_a_near_miss_is_flagged(month):
    case = first_case(month, "a cent apart, far")
    (partner,) = case.partners

    for named in (case, replace(case, claim=partner.claim, lines=[partner])):
        scored = score([case], {named.claim.claim_id: [finding_for(named)]})["duplicate"]
        assert (len(scored.flagged), scored.stray) == (1, [])


def test_runs_differ_by_any_field_or_a_missing_claim():
    finding = Finding(check="duplicate", message="Line 1 repeats line 2.")
    reworded = finding.model_copy(update={"message": "Line 2 repeats line 1."})
    first = {"same": (finding,), "changed": (finding,), "lost": ()}

    assert differences(first, {"same": (finding,), "changed": (reworded,)}) == ["changed", "lost"]


@pytest.mark.heavy
def test_a_small_month_gives_exactly_the_planted_findings(month, tmp_path):
    month.write(tmp_path)

    assert faults(month.cases, runs.in_process(month, tmp_path)) == []


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_a_full_month_is_exact_and_the_same_however_it_is_run(tmp_path):
    month = generate(FULL, 0)
    month.write(tmp_path)
    expected = runs.in_process(month, tmp_path)

    with runs.service(month, tmp_path, workers=1) as bench:
        assert differences(expected, runs.sent(month, bench)) == []
    with runs.service(month, tmp_path, workers=4) as bench:
        assert differences(expected, runs.sent(month, bench)) == []
        assert differences(expected, runs.replayed(month, bench, Random(0))) == []
    assert faults(month.cases, expected) == []
