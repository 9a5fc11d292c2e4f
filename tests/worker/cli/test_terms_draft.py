import socket
from pathlib import Path

import pytest

LETTERS = Path(__file__).parents[3] / "examples" / "letters"
LETTER = LETTERS / "engagement-letter.md"
DRAFT = "{draft: true, engagement_id: E, currency: USD, receipt_threshold: null, unlisted: ask}"


@pytest.mark.heavy
def test_from_the_letter_to_a_query_that_quotes_it_with_no_network(cli, monkeypatch, tmp_path):
    stray = cli.write("stray.md", "# Amendment to Engagement ENG-19\n\nHotels: up to $999 a night.")
    broken = cli.write("broken.pdf", "%PDF-1.7 and no more")
    with socket.create_server(("127.0.0.1", 0)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))

    done = cli.run("terms", "draft", stray, LETTER, broken, "--output", "t.yaml", "--json")

    assert done.status == 0, done.stderr
    assert "by their words alone" in done.stderr
    assert "broken.pdf was left out. It cannot be read" in done.stderr
    [report] = done.objects
    assert list(report) == ["documents", "clauses", "missing"]
    assert [(x["name"], x["kind"], x["reference"], x["used"]) for x in report["documents"]] == [
        ("stray.md", "amendment", "ENG-19", False),
        ("engagement-letter.md", "letter", "ENG-91", True),
        ("broken.pdf", None, None, False),
    ]
    quote = "In London and New York the limit is $360 a night."
    place = {"document": LETTER.name, "page": 1, "section": "4(b)", "quote": quote}
    assert place | {"status": "drafted", "values": ["360"], "question": None} in report["clauses"]
    [result] = cli("check", LETTERS / "claim.json", "--terms", "t.yaml", "--json").objects
    assert result["lines"][1]["basis"] == place
    assert "are a draft" in result["warnings"][0]


@pytest.mark.heavy
def test_no_terms_is_said_and_no_file_is_written(cli):
    outcome = cli("terms", "draft", cli.write("cake.txt", "Whisk the eggs with the sugar."))
    assert outcome.status == 0
    assert "No expense terms were found" in outcome.stdout
    assert not (cli.directory / "terms.yaml").exists()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--output", "mine.yaml"], "was left alone"),
        (["--output", "terms.xlsx"], "end its name in .yaml"),
        (["--set", "currency"], "then its value"),
        (["--kind", "engagement-letter.md=memo"], "the kinds are"),
    ],
)
def test_wrong_usage_is_refused_and_no_file_is_touched(cli, options, named):
    cli.write("mine.yaml", "mine")
    outcome = cli("terms", "draft", LETTER, *options)
    assert outcome.status == 2
    assert named in outcome.stderr
    assert (cli.directory / "mine.yaml").read_text() == "mine\n"


def test_a_draft_is_registered_only_when_somebody_confirms_it(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    path = cli.write("terms.yaml", DRAFT)
    for unconfirmed in ([], ["--confirmed-by", " "]):
        refused = cli("terms", "add", path, *unconfirmed)
        assert refused.status == 1
        assert "--confirmed-by NAME" in refused.stderr
    assert cli("terms", "list", "--json").objects == []

    assert cli("terms", "add", path, "--confirmed-by", "Ann Roe").status == 0
    assert [each["by"] for each in cli("terms", "history", "E", "--json").objects] == ["Ann Roe"]
    assert "draft" not in cli("terms", "show", "E", "--json").objects[0]
