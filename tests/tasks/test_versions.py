"""A version that replaces another says what it took away, at every door."""

import json
import re

import pytest

from adapters.formats import Document, Limits
from tasks.submit.uploads import submit_items
from tasks.versions import versions
from tests.support.claims import claim, line, payload
from tests.support.cli import CommandLine
from tests.support.ledger import drain, submit
from tests.support.web import Site

TAXI = line(date="2026-03-02", amount="20.00", attachments=[f"sha256:{'a' * 64}"])
HOTEL = line(date="2026-03-03", amount="200.00")
FIRST = claim("EX-1", TAXI, HOTEL, claimant="Ann")
SHORTER = FIRST | {"lines": [TAXI]}
DROPS = "This version drops 1 line of version 1: 200.00 on 2026-03-03."


def send(store, sent, sender=None):
    items = [Document("a.json", payload(sent))]
    [reply] = submit_items(store, items, Limits(), sender=sender).sent
    drain(store)
    store.archiver.keep_up()
    return reply.notes


def warnings(store):
    return tuple(x for x in store.claims.get("EX-1").result.warnings if "version" in x)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("later", "sender", "said"),
    [
        ([SHORTER], "sam", "drops 1 line of version 1: 200.00 on 2026-03-03"),
        (
            [FIRST | {"lines": [TAXI | {"attachments": []}, HOTEL]}],
            "sam",
            "drops 1 receipt of version 1",
        ),
        ([FIRST | {"claimant": "Bob"}], "sam", "changes the claimant of version 1"),
        ([FIRST | {"notes": "x"}], None, "comes from another sender than version 1"),
        ([SHORTER, FIRST], "sam", "goes back to the content of version 1"),
        ([FIRST | {"lines": [line(), HOTEL, TAXI]}], "sam", None),
    ],
)
def test_the_sender_and_the_result_are_told(lasting, later, sender, said):
    assert send(lasting, FIRST, "sam") == ()
    *_, notes = (send(lasting, each, sender) for each in later)
    assert notes == warnings(lasting) == ((f"This version {said}.",) if said else ())
    assert json.loads(versions(lasting, Limits(), "EX-1", 1)[0].content) == FIRST


def test_a_loss_is_reported_though_its_version_was_overtaken(store):
    send(store, FIRST)
    submit(store, SHORTER, SHORTER | {"notes": "later"})
    drain(store)
    assert warnings(store) == (DROPS,)


def test_the_command_line_tells_holds_and_shows(store, redis_server, tmp_path, monkeypatch, capfd):
    cli = CommandLine(tmp_path, monkeypatch, capfd)
    cli.configure(redis_url=redis_server.url)
    clash = cli("submit", cli.write("a.json", FIRST), cli.write("b.json", SHORTER), "--json")
    assert (clash.status, [x["outcome"] for x in clash.objects]) == (1, ["accepted", "held"])
    assert DROPS in " ".join(cli("submit", "b.json").stderr.split())
    assert [x["notes"] for x in cli("versions", "EX-1", "--json").objects] == [[], [DROPS]]
    assert json.loads(cli("versions", "EX-1", 1).stdout) == FIRST
    assert "no version 3 of EX-1" in cli("versions", "EX-1", 3).stderr

    cli("submit", cli.write("a.csv", "Date,Amount,Description", "2026-03-02,20,Taxi"))
    cli.write("a.csv", "Date,Amount,Description", "2026-03-02,25,Taxi")
    held = cli("submit", "a.csv", "--wait")
    assert (held.status, "--corrections" in held.stderr) == (1, True)
    assert cli("submit", "a.csv", "--corrections", "--json").objects[0]["outcome"] == "accepted"


@pytest.fixture
def client(store, redis_server):
    site = Site(store, redis_url=redis_server.url)
    yield site.client()
    site.stop()


@pytest.mark.heavy
def test_the_api_and_the_board_tell_hold_and_show(client):
    client.post("/v1/claims", json=FIRST)
    assert client.post("/v1/claims", json=SHORTER).json()["notes"] == [DROPS]
    [first] = client.get("/v1/versions/EX-1?version=1").json()["versions"]
    assert json.loads(first["content"]) == FIRST
    assert client.get("/v1/versions/EX-1?version=3").status_code == 404

    rows = "Date,Amount,Description\n2026-03-02,{},Taxi\n".format
    sent = [
        client.post(f"/v1/files?name=a.csv{query}", content=rows(amount)).json()["sent"][0]
        for amount, query in ((20, ""), (25, ""), (25, "&corrections=true"))
    ]
    assert [each["outcome"] for each in sent] == ["accepted", "held", "accepted"]

    def uploaded(**form):
        form |= dict(
            re.findall(r'type="hidden" name="(.+?)" value="(.*?)"', client.get("/upload").text)
        )
        return client.post("/upload", data=form, files={"files": ("a.csv", rows(30))}).text

    assert "would replace line 1 (25 on 2026-03-02)" in uploaded()
    assert "drops or changes 1 line of version 2" in uploaded(corrections="yes")
