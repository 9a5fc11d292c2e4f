import json

import pytest

from adapters.formats import Limits, parse_claim
from adapters.readers.embedded import EmbeddedReader
from evals.corpus import generate
from policy.claims.reading import PERSON, Reading
from policy.quoted import QuotedDetail
from policy.results.result import Result
from policy.review.answer import Supply
from policy.review.what_if import changed_lines
from policy.rules.reference import Reference
from policy.terms.engagement import Engagement
from tasks.checking.pipeline import Pipeline
from tasks.terms import register_terms
from tasks.what_if import what_if
from tests.support.checking import check
from tests.support.claims import claim, line, payload, terms
from tests.support.ledger import drain, submit


def row(category, cap, **keys):
    return {"category": category, "reimbursable": True, "cap": cap, **keys}


def engagement(**changes):
    return Engagement.model_validate(terms(**{"engagement_id": "ENG-77"} | changes))


def at_issue_after(sent, result, **proposed):
    parsed = parse_claim(payload(sent), Limits())
    changes = changed_lines(parsed, result, engagement(**proposed), Reference())
    return [each.after.amount_at_issue for each in changes]


def test_archived_claims_are_compared_in_their_latest_version_and_nothing_is_written(lasting):
    register_terms(lasting, [engagement(), engagement(engagement_id="OTHER")])
    submit(lasting, claim("old", line(amount="100")), claim("other", engagement_id="OTHER"))
    drain(lasting)
    submit(lasting, claim("old", line(amount="270")))
    drain(lasting)
    lasting.archiver.keep_up()
    submit(lasting, claim("hot"))
    drain(lasting)
    submit(lasting, claim("queued"))

    proposed = engagement(schedule=[row("hotel", 250)], firm_policy=[])
    tried = what_if(lasting, [proposed], Limits(), Reference())

    assert [(x.claim_id, x.after.amount_at_issue) for x in tried.changes] == [
        ("hot", 10),
        ("old", 20),
    ]
    assert (tried.claims, tried.difference) == (2, {"USD": 30})
    assert [lasting.claims.get(x).state for x in ("hot", "old")] == ["done", "done"]
    assert len(lasting.terms.history("ENG-77")) == 1


def test_a_claim_that_could_not_be_checked_is_named(store):
    submit(store, claim())
    drain(store)
    tried = what_if(store, [engagement(currency="EUR")], Limits(), Reference())
    assert (tried.claims, [x.error.code for x in tried.failures]) == (0, ["currency-mismatch"])


@pytest.mark.parametrize(
    ("reading", "at_issue"),
    [
        (Reading("meals", 1, "given"), 10),
        (Reading("meals", 1, "given", details=(QuotedDetail("category", "dinner", "dinner"),)), 30),
        (Reading("meals", 2, "given", "for two"), None),
        (Reading("ground-transport", 1, PERSON, answered_by="R"), 55),
    ],
)
def test_the_stored_reading_is_used(reading, at_issue):
    sent = claim("EX-1", line(category="meals", amount="60", description="dinner for two"))
    schedule = [row("dinner", 30), row("meals", 50), row("ground-transport", 5)]
    changes = at_issue_after(sent, check(sent, {1: reading}), schedule=schedule)
    assert changes == ([at_issue] if at_issue else [])


def test_what_a_person_supplied_still_counts():
    sent = claim("EX-1", line(receipt=False))
    [fingerprint] = parse_claim(payload(sent), Limits()).fingerprints().values()
    values = {"grade": "partner", "receipt": "sha256:" + "a" * 64}
    supply = Supply(line=1, fingerprint=fingerprint, values=values, by="R", at="2026-03-03T00:00Z")
    schedule = [row("hotel", 255, when={"grade": "partner"}), row("hotel", 200)]
    result = check(sent, answers=[supply])
    assert at_issue_after(sent, result) == []
    assert at_issue_after(sent, result, schedule=schedule, firm_policy=[]) == [5]


def test_a_result_of_the_first_release_follows_its_code_to_a_finer_row():
    sent = claim("EX-1", line(category="Taxi", amount="60"))
    stored = check(sent).model_dump(exclude={"lines": {0: {"finest_category", "details"}}})
    assert at_issue_after(sent, Result.model_validate(stored), schedule=[row("taxi", 45)]) == [15]


@pytest.mark.heavy
def test_it_foretells_what_checking_again_gives():
    pipeline, changed = Pipeline(EmbeddedReader()), 0
    for example in generate(150, 3):
        sent, stated = example.text.encode(), json.loads(example.text)["engagement"]
        rows = [x | {"cap": 40} if x["reimbursable"] else x for x in stated["schedule"]]
        proposed = Engagement.model_validate(stated | {"schedule": rows, "firm_policy": []})
        before = pipeline.check(sent)
        after = pipeline.check(sent, lambda _, terms=proposed: terms)
        changes = changed_lines(parse_claim(sent, Limits()), before, proposed, Reference())
        foretold = {x.line: (x.after.verdict, x.after.amount_at_issue) for x in changes}
        changed += len(foretold)
        for was, now in zip(before.lines, after.lines, strict=True):
            expected = foretold.get(was.line, (was.verdict, was.amount_at_issue))
            assert (now.verdict, now.amount_at_issue) == expected
    assert changed > 100
