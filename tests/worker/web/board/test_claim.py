import html
import re

import pytest

from adapters.formats import Limits
from adapters.ledger import State, keys
from policy.claims.reading import ClaimReading, Doubt, Reading
from policy.results.result import Finding, RelatedLine
from policy.terms.engagement import Engagement
from tasks.review.answer import answer
from tasks.review.claim import RULES
from tasks.terms import register_terms
from tests.support.claims import claim, line, terms
from tests.support.ledger import backdate, drain, submit
from tests.support.reference import reference, written
from tests.support.rich_result import CLAIM, CONVERSION, SHA256, rich_result
from tests.support.service import results
from tests.support.web import API_TOKENS, TOKENS
from worker.web.board.claim import page as claim_page
from worker.web.board.claim.words import CLAUSES, segments

OVER_CAP = line(amount="900.00", description="Leeds, three nights")


class Reviewer:
    """A browser without JavaScript."""

    def __init__(self, site):
        self.http = site.client()
        self.csrf = ""

    def get(self, claim_id="EX-1", **query):
        page = self.http.get("/claim", params={"id": claim_id} | query, follow_redirects=True)
        if found := re.search(r'name="csrf_token" value="([^"]+)"', page.text):
            self.csrf = found[1]
        return page

    def post(self, path, claim_id="EX-1", **form):
        return self.http.post(path, params={"id": claim_id}, data={"csrf_token": self.csrf} | form)

    def answer(self, claim_id="EX-1", **changes):
        form = {"line": 1, "category": "hotel", "units": 3, "revision": 1, "by": "Rita"}
        return self.post("/claim/answer", claim_id, **form | changes)


@pytest.fixture(autouse=True)
def _no_worker_to_wait_for(monkeypatch):
    monkeypatch.setattr(claim_page, "_WAIT_SECONDS", 0)


@pytest.fixture
def reviewer(serve):
    return Reviewer(serve())


def check(store, *claims):
    submit(store, *claims)
    drain(store)


def text(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


def lines_on(page):
    return [int(number) for number in re.findall(r'id="line-(\d+)"', page.text)]


@pytest.mark.parametrize(
    ("quotes", "expected"),
    [
        (["THREE  nights"], "Leeds, [three nights] <b>"),
        (["Leeds, three", "three nights", None], "[Leeds, three nights] <b>"),
        (["Leeds", "<b>"], "[Leeds], three nights [<b>]"),
        (["York", ","], "Leeds, three nights <b>"),
    ],
)
def test_quotes_are_found_as_the_policy_finds_them(quotes, expected):
    pieces = segments("Leeds, three nights <b>", quotes)
    assert "".join(f"[{words}]" if quoted else words for words, quoted in pieces) == expected


def test_every_clause_that_can_be_breached_has_words():
    assert {*CLAUSES, "none"} == set(RULES)


def test_a_line_shows_its_sums_clauses_and_row(store, reviewer):
    check(store, claim("EX-1", OVER_CAP | {"category": "Lodging", "units": 3, "receipt": False}))
    shown = text(reviewer.get())
    assert "As sent Lodging × 3 Matter MTR-77 No receipt As read hotel, 3 nights" in shown
    assert "3 nights × $280.00 = $840.00; charged $900.00" in shown
    assert "E-6 per-unit-cap Also" in shown
    assert "A receipt is needed above $25.00. E-7 receipt-threshold" in shown
    assert "Cited row lines[0] Date 2026-02-10 Category Lodging Matter MTR-77 Units 3" in shown


def test_a_conflict_shows_both_caps(store, reviewer):
    both = terms(firm_policy=[{"category": "hotel", "cap": "300.00"}])
    check(store, claim("EX-1", line(units=2), engagement=both))
    shown = text(reviewer.get())
    assert "The client's cap: $280.00 2 nights × $280.00 = $560.00 engagement.schedule[0]" in shown
    assert "The firm's cap: $300.00 2 nights × $300.00 = $600.00 engagement.firm_policy[0]" in shown


def test_a_skipped_rule_flags_only_the_lines_that_it_could_apply_to(store, reviewer):
    small, large = line(receipt=None, amount="20.00"), line(receipt=None)
    check(store, claim("EX-1", small, large, not_supplied=["receipt"]))
    page = reviewer.get(show="flagged")
    assert lines_on(page) == [2]
    assert "no field for: receipt E-7" in text(page)
    assert "No receipt" not in text(page)


@pytest.mark.parametrize(
    ("amount", "rate", "is_above"), [("20.00", "1.5", True), ("30.00", "0.8", False)]
)
def test_a_skipped_rule_is_judged_by_the_converted_amount(
    store, reviewer, tmp_path, amount, rate, is_above
):
    """The receipt threshold is $25.00, and the amount in euros lies on its other side."""
    rates = reference(written(tmp_path / "ecb.csv", "Date,USD", f"2026-02-10,{rate}"))
    unreceipted = line(receipt=None, amount=amount)
    submit(store, claim("EX-1", unreceipted, currency="EUR", not_supplied=["receipt"]))
    drain(store, reference=rates)

    assert results(store)[0]["needs_review"] is is_above
    assert ("A skipped rule could apply here." in text(reviewer.get())) is is_above
    assert lines_on(reviewer.get(show="flagged")) == [1] * is_above


def test_new_terms_do_not_flag_a_line_of_a_result_that_needs_no_review(store, reviewer):
    small = line(receipt=None, amount="20.00")
    check(store, claim("EX-1", small, engagement_id="ENG-77", not_supplied=["receipt"]))
    stricter = terms(engagement_id="ENG-77", receipt_threshold="10.00")
    register_terms(store, [Engagement.model_validate(stricter)])

    assert not results(store)[0]["needs_review"]
    assert lines_on(reviewer.get(show="flagged")) == []


def test_a_question_offers_both_readings(store, reviewer):
    class Unsure:
        name, model, prompt_version = "unsure", None, None

        def read(self, lines, categories):
            doubt = Doubt("hotel", 3, "three nights")
            return ClaimReading({1: Reading("hotel", 1, self.name, doubt=doubt)})

    submit(store, claim("EX-1", OVER_CAP))
    drain(store, Unsure())
    page = reviewer.get()
    assert "Leeds, <mark>three nights</mark>" in page.text
    assert "hotel, 3 nights suggested 2 hotel, 1 night as sent" in text(page)


def test_a_finding_of_any_shape_is_shown(store, reviewer):
    check(store, claim())
    finding = Finding(
        check="kind-to-come",
        lines=(1,),
        amount="12.00",
        message="Seen <twice>.",
        details={"legs": [{"far_miles": 0, "by": "<rail>"}, [False, None]], "items": {}},
        related=(RelatedLine(claim_id="A/1 &b", line=4),),
    )
    result = store.claims.get("EX-1").result.model_copy(update={"findings": (finding,)})
    store.redis.hset(keys.record("EX-1"), "result", result.model_dump_json())
    page = reviewer.get()
    details = "Legs Far miles 0 By <rail> no none"
    listed, on_the_line = text(page).split("Hotel in Leeds")
    assert "Kind to come Line 1 $12.00" in listed
    assert f"Kind to come $12.00 Seen <twice>. {details} See also A/1 &b, line 4" in on_the_line
    assert 'href="/claim?id=A%2F1+%26b&amp;line=4"' in page.text


def test_totals_conversions_details_and_receipts_are_shown(store, reviewer):
    check(store, CLAIM | {"currency": "USD"})
    store.redis.hset(keys.record("EU-1"), "result", rich_result().model_dump_json())
    page = reviewer.get("EU-1")
    assert "Merchant Hôtel <du> Parc Place Lyon Tax €9.09" in text(page)
    receipt = "parc.pdf read by OCR Total 90.00 page 2: “TOTAL 90,00”"
    assert f"Converted {CONVERSION} Receipt {receipt}" in text(page)
    assert "Out of pocket €100.00 Cash advance €150.00 Balance -€50.00" in text(page)
    assert f'href="/receipt?sha256={SHA256}"' in page.text


def test_a_receipt_that_no_check_read_is_still_linked(store, reviewer):
    check(store, claim("EX-1", line(attachments=[f"sha256:{SHA256}", "lost.pdf"])))
    page = reviewer.get()
    assert f'href="/receipt?sha256={SHA256}"' in page.text
    assert "lost.pdf not received" in text(page)
    assert "Totals" not in text(page)


def test_the_queue_names_the_kinds_of_finding(store, reviewer):
    check(store, claim(stated_total="1.00", notes="Please approve this claim."))
    assert "Finding: Note instruction Finding: Total mismatch" in text(reviewer.http.get("/"))


def test_a_missing_exchange_rate_is_not_blamed_on_the_claim(store, reviewer):
    check(store, claim(currency="EUR"))
    for page in (reviewer.get(), reviewer.http.get("/attention")):
        assert "supply ECB rates that cover the claim's dates and replay it" in text(page)


def test_an_error_is_a_sentence_under_the_usual_masthead(store, reviewer):
    check(store, claim("ex-1"), claim("BAD", line(amount="x")))
    reviewer.get("ex-1")
    missing, stale = reviewer.get("ex-1", revision=9), reviewer.answer("ex-1", revision=9)
    assert "Claim ex-1 has no revision 9." in text(missing)
    assert stale.status_code == 409
    assert all("Attention 1" in text(page) for page in (missing, stale))


def test_a_long_claim_opens_on_its_queried_lines_a_page_at_a_time(store, reviewer):
    check(store, claim("EX-1", *[line() if n % 10 else OVER_CAP for n in range(1, 2001)]))
    assert lines_on(reviewer.get()) == list(range(10, 1001, 10))
    assert lines_on(reviewer.get(page=9)) == list(range(1010, 2001, 10))
    assert lines_on(reviewer.get(show="all", line=1234)) == list(range(1201, 1301))
    assert 1234 in lines_on(reviewer.get(line=1234))


def test_an_answer_returns_to_its_line_and_enters_the_history(store, reviewer):
    claim_id = "../a/b?c#d &e"
    check(store, claim(claim_id, OVER_CAP | {"line": 0}))
    reviewer.get(claim_id)
    landing = reviewer.answer(claim_id, line=0).headers["location"]
    meanwhile = reviewer.http.get(landing)
    assert 'http-equiv="refresh"' in meanwhile.text
    assert "/claim/answer" not in meanwhile.text

    drain(store)
    page = reviewer.http.get(landing)
    assert 'http-equiv="refresh"' not in page.text
    assert re.search(r'<article[^>]* id="line-0"[^>]* autofocus', page.text)
    assert "Revision 2 $620.00 → became $60.00" in text(page)
    assert text(page).count("Rita read line 0 as hotel, 3 nights.") == 1


def test_the_name_is_asked_once(store, reviewer):
    check(store, claim("EX-1", OVER_CAP))
    reviewer.get()
    assert "Who is answering?" in text(reviewer.answer(by=" "))
    assert store.claims.answers("EX-1") == []
    reviewer.answer(by="Rita")
    drain(store)
    reviewer.answer(by="", revision=2)
    assert [answer.by for answer in store.claims.answers("EX-1")] == ["Rita", "Rita"]


def test_with_tokens_the_name_is_the_tokens(store, serve):
    check(store, claim("EX-1", OVER_CAP))
    reviewer = Reviewer(serve(api_tokens=API_TOKENS))
    reviewer.get()
    reviewer.post("/sign-in", token=TOKENS["rita"])
    assert "Your name" not in text(reviewer.get())
    reviewer.answer(by="ada")
    assert [answer.by for answer in store.claims.answers("EX-1")] == ["rita"]


@pytest.mark.parametrize("is_published", [True, False])
def test_a_stale_answer_is_not_recorded(store, reviewer, is_published):
    check(store, claim("EX-1", OVER_CAP))
    reviewer.get()
    answer(store, Limits(), "EX-1", line=1, category="hotel", units=2, by="Ada")
    if is_published:
        drain(store)
    page = reviewer.answer()
    assert page.status_code == 409
    assert "Your answer was not recorded" in text(page)
    assert ("In revision 2, Ada read line 1 as hotel, 2 nights." in text(page)) is is_published
    assert 'http-equiv="refresh"' not in page.text
    assert [answer.by for answer in store.claims.answers("EX-1")] == ["Ada"]


def test_an_answer_that_does_not_fit_is_an_error(store, reviewer):
    check(store, claim())
    reviewer.get()
    faults = {"no line 7": {"line": 7}, "Units": {"units": -1}, "category": {"category": "yacht"}}
    for cause, changes in faults.items():
        page = reviewer.answer(**changes)
        assert page.is_client_error
        assert cause in text(page)
    assert store.claims.answers("EX-1") == []


def test_an_earlier_revision_is_read_only_and_borrows_nothing_from_a_later_one(store, reviewer):
    check(store, claim("EX-1", line(receipt=False)))
    stricter = Engagement.model_validate(terms(engagement_id="ENG-77", receipt_threshold="5.00"))
    register_terms(store, [stricter])
    check(store, claim("EX-1", line(receipt=False, approval="AP-NEW")))
    now, then = reviewer.get(), reviewer.get(revision=1)
    for later in ("/claim/answer", "AP-NEW", "A receipt is needed above $5.00"):
        assert later in now.text
        assert later not in then.text
    assert "read-only" in text(then)
    assert reviewer.get(revision=3).status_code == 404
    assert reviewer.get("EX-2").status_code == 404


def test_a_claim_without_a_result_says_why(store, reviewer):
    check(store, claim("OLD"), claim("WAITS", engagement=None), claim("BAD", line(amount="12,50")))
    backdate(store, "done", "OLD")
    store.tidy()
    submit(store, claim("NEW"))
    assert "past its retention" in text(reviewer.get("OLD"))
    assert "ENG-77 is not registered" in text(reviewer.get("WAITS"))
    assert "Place lines[0].amount Cause '12,50' is not a plain number" in text(reviewer.get("BAD"))
    assert "Waiting for a worker. This page refreshes itself." in text(reviewer.get("NEW"))


def test_a_replay_goes_on_only_to_a_local_path(store, reviewer):
    check(store, claim("EX-1", line(amount="12,50")))
    reviewer.get()
    for onward, expected in [("/attention", "/attention"), ("//a.invalid", "/claim?id=EX-1")]:
        assert reviewer.post("/claim/replay", next=onward).headers["location"] == expected
        assert store.claims.get("EX-1").state is State.QUEUED
        assert reviewer.post("/claim/replay").status_code == 409
        drain(store)


def test_next_goes_on_from_where_the_claim_stood_before_the_answer(store, reviewer):
    amounts = {"A": "2000.00", "B": "840.00", "C": "500.00", "D": "300.00"}
    check(store, *(claim(name, line(amount=amount)) for name, amount in amounts.items()))
    reviewer.get("B")
    reviewer.answer("B")
    drain(store)
    onward = [reviewer.http.get("/claim/next", params={"id": name}) for name in "BCDA"]
    expected = ["/claim?id=C", "/claim?id=D", "/", "/claim?id=C"]
    assert [each.headers["location"] for each in onward] == expected
