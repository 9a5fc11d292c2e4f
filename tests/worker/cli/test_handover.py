from policy.review.marks import Mark
from tasks.review.marks import mark
from tests.support.claims import claim, line, terms
from tests.support.handover import csv_rows, send

OVER = line(amount="300.00")


def test_a_hand_over_is_tried_recorded_listed_and_written_again(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    send(store, claim("A"), claim("B", OVER))

    def handover(*arguments):
        return cli("handover", "--engagement", "ENG-77", *arguments)

    assert "nothing is recorded" in handover("look.xlsx", "--dry-run").stdout
    assert [handover(name).status for name in ("a.pdf", "no/folder.csv")] == [2, 2]
    assert "Nothing has been handed over" in handover("--list").stdout
    assert "Held back B: it has open items." in handover("a.csv", "--by", "Rita").stdout
    written = (cli.directory / "a.csv").read_bytes()
    assert [row["claim_id"] for row in csv_rows(written)] == ["A"]

    assert handover("a.csv", "--json").objects[0]["recorded"] is False
    [listed] = handover("--list", "--json").objects
    assert (listed["by"], listed["totals"]["USD"]["amount_clear"]) == ("Rita", "260.00")
    assert handover("b.csv", "--again", listed["handover_id"]).status == 0
    assert {(cli.directory / name).read_bytes() for name in ("a.csv", "b.csv")} == {written}
    assert "no claim and no terms" in cli("handover", "c.csv", "--engagement", "ENG-7").stderr


def test_each_claimant_gets_a_message_in_a_file_of_their_own(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    quoted = terms()
    quoted["schedule"][0]["basis"] = {"section": "7(b)", "quote": "Hotels are paid up to $280."}
    asked = line(amount="400.00", description="Suite")
    send(store, claim("A", OVER, asked, engagement=quoted), claim("B", OVER, claimant="a example"))
    send(store, claim("C", line(receipt=False), claimant="../../Eve\nBcc: x"), claim("clear"))
    send(store, claim("D", OVER, claimant="x" * 60), claim("E", OVER, claimant="x" * 61))
    mark(store, "A", Mark.ASKED, by="Rita", line=2)

    assert cli("queries", "--output", "out").status == 0

    files = {x.name: x.read_text() for x in (cli.directory / "out").iterdir()}
    long = "to-" + "x" * 50
    assert set(files) == {"to-a-example.txt", "to-eve-bcc-x.txt", f"{long}.txt", f"{long}-2.txt"}
    message = files["to-a-example.txt"]
    for words in ("2 lines", "Claim B", "$20.00 is at issue", "“Hotels are paid up to $280.”"):
        assert words in message
    assert "Suite" not in message
    assert "please send the receipt" in files["to-eve-bcc-x.txt"]
    assert "\nBcc" not in files["to-eve-bcc-x.txt"]
    assert "earlier messages" in cli("queries", "--output", "out").stderr
