"""Finding a person's claims, and erasing them."""

from tests.support.claims import claim
from tests.support.ledger import drain, submit


def test_a_claimant_is_found_by_search_until_erased(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    submit(store, claim("A", claimant="Zoë Quixby"), claim("B"), claim("C", notes="Zoë Quixby's"))
    drain(store)

    def found(*words):
        return [each["claim_id"] for each in cli("search", *words, "--json").objects]

    assert found("zoe", "quixby") == ["A"]
    assert "More than 1 claims match" in cli("search", "hotel", "--limit", 1).stderr
    assert cli("erase", "--claimant", "Zoë Quixby").status == 2

    erased = cli("erase", "--claimant", "Zoë Quixby", "--by", "Ada")

    assert (erased.status, erased.stderr) == (0, "")
    assert erased.stdout.splitlines() == [
        "Erased 1 claim and 0 receipts.",
        "Other people's claims still hold the name: C.",
    ]
    assert (found("quixby"), sorted(found("hotel"))) == ([], ["B", "C"])
    assert (
        cli("erase", "--claimant", "Zoë Quixby", "--by", "Ada", "--json").objects[0]["claims"] == 0
    )
