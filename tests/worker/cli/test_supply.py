import pytest

from tests.support.claims import claim, line
from tests.support.ledger import drain, submit


@pytest.mark.heavy
def test_values_are_supplied_and_taken_back(cli, store, redis_server, tmp_path):
    cli.configure(redis_url=redis_server.url)
    submit(store, claim("EX-1", line(receipt=False)))
    (folio := tmp_path / "folio.pdf").write_bytes(b"%PDF-1.4")
    supply = ("supply", "EX-1", "--line", "1", "--by", "Rita")

    def after(*options):
        done = cli(*supply, *options)
        assert done.status == 0, done.stderr
        drain(store)
        [checked] = store.claims.get("EX-1").result.lines
        return checked.verdict, [each.name for each in checked.supplied]

    assert cli(*supply, "--fact", "London").status == 2
    given = ("--fact", "city=London", "--receipt", str(folio))
    assert after(*given) == ("ALLOWED", ["city", "receipt"])
    assert after("--take-back") == ("RECEIPT-REQUIRED", [])
