import pytest

from policy.terms.engagement import Engagement
from tasks.terms import register_terms
from tasks.terms.documents import digest_of
from tests.support.claims import terms

LETTER = """# Engagement letter

Engagement number: {number}

## 4. Expenses

Lodging is limited to ${cap} per night.
"""


@pytest.mark.heavy
def test_files_are_asked_and_another_engagements_is_left_out(cli):
    ours = cli.write("ours.md", LETTER.format(number="HP-2026-014", cap=210))
    stray = cli.write("stray.md", LETTER.format(number="HP-2026-090", cap=999))
    outcome = cli("terms", "ask", "What can a room cost?", ours, stray, "--json")
    [reply] = outcome.objects
    quote = "Lodging is limited to $210 per night."
    assert reply["passages"][0] == {
        "document": "ours.md",
        "page": 1,
        "section": "4",
        "quote": quote,
    }
    assert (reply["answer"], reply["abstained"]) == (None, False)
    assert "999" not in outcome.stdout
    assert "stray.md was left out: It is of HP-2026-090" in outcome.stderr


@pytest.mark.heavy
def test_an_engagement_with_no_documents_is_asked_by_its_quotes(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    reminder = {"basis": {"document": "letter.pdf", "quote": "Share taxis where you can."}}
    cli("terms", "add", cli.write("t.json", terms(engagement_id="ENG-7", reminders=[reminder])))
    outcome = cli("terms", "ask", "Can I take a cab?", "--engagement", "ENG-7")
    assert "1. letter.pdf, page 1: “Share taxis where you can.”" in outcome.stdout
    assert "No documents are kept with ENG-7" in outcome.stderr


@pytest.mark.heavy
def test_an_engagement_is_asked_by_the_documents_kept_with_it(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    letter = LETTER.format(number="ENG-7", cap=210).encode()
    store.documents.keep(letter)
    kept = {"ENG-7": {"letter.md": digest_of(letter)}}
    register_terms(store, [Engagement(**terms(engagement_id="ENG-7"))], documents=kept)
    [reply] = cli(
        "terms", "ask", "How dear can a room be?", "--engagement", "ENG-7", "--json"
    ).objects
    assert reply["passages"][0]["quote"] == "Lodging is limited to $210 per night."


def test_a_question_needs_files_or_an_engagement(cli):
    outcome = cli("terms", "ask", "Can I take a cab?")
    assert outcome.status == 2
    assert "either files or --engagement" in outcome.stderr
