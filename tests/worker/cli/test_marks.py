from tests.support.claims import claim, line
from tests.support.ledger import drain, submit


def test_a_line_is_marked_and_its_claim_withdrawn_and_put_back(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    submit(store, claim("EX-1", line(amount=900)))
    drain(store)
    review = ("review", "EX-1", "--line", "1", "--mark")

    def status():
        return cli("status", "EX-1", "--json").objects[0]

    assert status()["review"] == {"state": "open", "marks": []}
    assert cli(*review, "set-aside", "--by", "Ann").status == 2
    assert "EX-1 is waiting" in cli(*review, "asked", "--by", "Ann").stdout
    assert "on line 1: asked by Ann" in cli(*review, "upheld", "--by", "Bo").stdout
    assert cli("withdraw", "EX-1", "--by", "Bo", "--reason", "sent twice").status == 0
    assert (status()["state"], status()["review"]) == ("withdrawn", None)
    assert "withdrawn by Bo: sent twice" in cli("status", "EX-1").stdout
    assert cli("withdraw", "EX-1", "--by", "Bo", "--undo").status == 0
    assert status()["review"]["state"] == "closed"

    submit(store, claim("EX-1", line(amount=901)))
    drain(store)
    assert [(x["by"], x["lapsed"]) for x in status()["review"]["marks"]] == [("Bo", True)]
    assert "lapsed: line 1 of revision 1, upheld by Bo" in cli("status", "EX-1").stdout
