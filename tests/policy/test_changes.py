from adapters.formats import Limits, parse_claim
from policy.review.changes import changes_in_claim
from tests.support.claims import claim, line, payload


def test_lines_are_followed_through_a_renumbering():
    tea, taxi = line(description="Tea", amount="4.00"), line(description="Taxi", amount="30.00")
    before = claim("A", tea, line(receipt=False), taxi)
    after = claim("A", line(), taxi, line(description="Bus", amount="2.00"), claimant="B. Other")
    versions = (parse_claim(payload(each), Limits()) for each in (before, after))
    assert list(changes_in_claim(*versions)) == [
        "The claim's claimant changed from “A. Example” to “B. Other”.",
        "Line 1: receipt changed from no to yes.",
        "Line 3 was added: “Bus”, 2.00.",
        "Line 1 was removed: “Tea”, 4.00.",
    ]
