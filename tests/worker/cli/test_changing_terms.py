import pytest

import expensecheck
from tests.support.claims import claim, terms
from tests.support.ledger import drain, submit

GUIDE = terms(engagement_id="GUIDE", firm_policy=[])


def letter(cap):
    row = {"category": "hotel", "reimbursable": True, "unit": "night", "cap": cap}
    return {"engagement_id": "ENG-77", "extends": "GUIDE", "schedule": [row]}


@pytest.fixture
def service(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    files = cli.write("letter.json", letter(300)), cli.write("guide.json", GUIDE)
    assert cli("terms", "add", *files, "--by", "Ann").status == 0
    return cli


def test_check_lays_an_engagement_over_guidelines_that_are_given_with_it(cli):
    sent = claim(engagement=None, engagement_id=None)
    given = (
        "check",
        cli.write("a.json", sent),
        "--json",
        "--terms",
        cli.write("e.json", letter(250)),
    )
    assert "ENG-77 extends GUIDE, which is neither" in cli(*given).stderr
    [result] = cli(*given, "--terms", cli.write("g.json", GUIDE)).objects
    assert result["amount_at_issue_total"] == "10.00"
    [inline] = expensecheck.check(claim(engagement=letter(200)), GUIDE, "columns")
    assert inline.amount_at_issue_total == 60


def test_show_prints_a_file_and_history_says_what_changed(service, store):
    shown = service("terms", "show", "ENG-77", "--as-written").stdout
    assert shown.startswith("# Version 1, registered by Ann on ")
    service("terms", "add", service.write("new.yaml", shown.replace("300", "320")), "--by", "Bob")

    assert "- row for hotel: cap: 300 → 320" in service("terms", "history", "ENG-77").stdout
    history = service("terms", "history", "ENG-77", "--json").objects
    assert [(x["by"], len(x["changes"])) for x in history] == [("Ann", 0), ("Bob", 1)]
    [first] = service("terms", "show", "ENG-77", "--version", "1", "--json").objects
    assert (first["schedule"][0]["cap"], len(first["schedule"])) == ("300", 9)
    assert "ENG-9 is not registered" in service("terms", "show", "ENG-9").stderr


def test_what_if_prints_each_change(service, store):
    submit(store, claim())
    drain(store)
    file = service.write("proposed.json", letter(250))
    assert service("terms", "what-if", file, "--json").objects == [
        {
            "claim_id": "EX-1",
            "line": 1,
            "before": {"verdict": "ALLOWED", "amount_at_issue": "0.00"},
            "after": {"verdict": "OVER-CAP", "amount_at_issue": "10.00"},
        }
    ]
    assert "10.00 more at issue" in service("terms", "what-if", file).stdout
    said = service("terms", "what-if", "guide.json").stdout
    assert said == "No line would change in 1 finished claim of GUIDE and ENG-77.\n"
