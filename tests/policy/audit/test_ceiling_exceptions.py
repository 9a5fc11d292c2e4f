"""A ceiling that starts again with each claim, and one that a client's consent lifts."""

from tests.support.checking import check_in_order
from tests.support.claims import claim, line, terms


def excesses(limit, *claims):
    engagement = terms(audit={"ceiling": {"limits": [{"amount": 250, **limit}]}})
    sent = [claim(f"C{n}", *lines, engagement=engagement) for n, lines in enumerate(claims)]
    return [[str(each.amount) for each in result.findings] for result in check_in_order(*sent)]


def test_a_limit_for_each_claim_starts_again():
    at, over = ([line(amount="200"), line(amount=rest)] for rest in ("50", "50.01"))
    assert excesses({"per": "claim"}, at, over, at) == [[], ["0.01"], []]


def test_an_approved_line_may_pass_a_limit_that_says_so_and_still_counts():
    claims = [line(amount="260", approval="A-1")], [line(amount="5")]
    assert excesses({"unless_approved": True}, *claims) == [[], ["5.00"]]
    assert excesses({}, *claims) == [["10.00"], ["5.00"]]
