import pytest

from policy.errors import UsageError
from policy.terms.engagement import Engagement
from tasks.letters.ask import ask
from tests.support.passages import document

GROUND = "Ground transportation is reimbursed at cost."
HOTEL = "Lodging is limited to $210 per night."
SUM = "The sum is $35."
CATERING = "Catering may not cost more a head than the sum in paragraph 2(b)."
RECEIPTS = "Receipts are required for every expense above $25."
RAISED = 'In paragraph 4, "$210" is replaced by "$260".'
LETTER = document(
    "letter.pdf",
    ("Engagement letter", {"kind": "heading"}),
    ("Our fee is $300 an hour.", {"section": "1"}),
    (SUM, {"section": "2(b)"}),
    (GROUND, {"section": "3"}),
    (HOTEL, {"section": "4"}),
    (CATERING, {"section": "5"}),
    (RECEIPTS, {"section": "6"}),
)
AMENDMENT = document("amendment.pdf", ("Amendment No. 1", {"kind": "heading"}), RAISED)


def quotes(question, *documents, **options):
    return [each.text for each in ask(question, documents, None, **options).passages]


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("Can we bill the cab?", [GROUND]),
        ("She lost the slip. Does that matter?", [RECEIPTS]),
        ("What can we spend on the buffet?", [CATERING, SUM]),
        ("How dear can the room be?", [HOTEL, RAISED]),
        ("What does section 2 say?", [SUM]),
    ],
)
def test_everyday_words_references_and_amendments_lead_to_the_passage(question, first):
    assert quotes(question, LETTER, AMENDMENT)[: len(first)] == first


@pytest.mark.parametrize("question", ["Is there a limit on tips?", "Who won the cup?"])
def test_it_abstains_where_no_passage_bears_on_the_question(question):
    reply = ask(question, [LETTER], None)
    assert reply.as_json() == {"passages": [], "answer": None, "abstained": True}


def test_at_most_five_passages_are_given_and_a_long_one_is_cut_to_what_bears():
    long = "Whereas the parties so agree, " * 40 + "taxis are paid, " + "and so on, " * 40
    assert len(quotes("Taxis?", document("a", *[f"Taxi rule {n}." for n in range(9)]))) == 5
    [cut] = quotes("Can I take a cab?", document("a", long))
    assert len(cut) < 600
    assert "taxis are paid" in cut
    assert cut in long


def test_terms_with_no_documents_are_asked_by_their_quotes_and_categories():
    basis = {"document": "letter.pdf", "page": 3, "quote": "Tier 1: $325"}
    row = {"category": "hotel", "reimbursable": True, "cap": 325, "basis": basis}
    terms = Engagement(currency="USD", receipt_threshold=None, schedule=[row])
    reply = ask("What can a room cost?", [], None, terms=terms)
    assert reply.as_json()["passages"] == [basis | {"section": None}]


@pytest.mark.parametrize("question", [" ? ", "why " * 300])
def test_an_empty_or_endless_question_is_refused(question):
    with pytest.raises(UsageError, match="question"):
        ask(question, [LETTER], None)
