"""`check` and `submit` with receipts beside the claims."""

import io
import json
import socket

import pytest

from tests.support.attached import naming, pdf, sha256
from tests.support.service import results

RECEIPT = pdf("206.00")


@pytest.fixture
def march(cli):
    folder = cli.directory / "march"
    folder.mkdir()
    (folder / "a.pdf").write_bytes(RECEIPT)
    return folder


def test_check_reads_a_receipt_and_says_why_another_is_unread(cli, march):
    (cli.directory / "b.pdf").write_bytes(RECEIPT)
    cli.write("march/c.json", naming("a.pdf", "../b.pdf"))
    outcome = cli("check", "march", "--json")

    [result] = outcome.objects
    read, unread = result["receipts"]
    assert (read["sha256"], read["printed"]["total"]["value"]) == (sha256(RECEIPT), "206.00")
    assert (outcome.status, unread["sha256"], unread["read_by"]) == (0, None, None)
    assert any("../b.pdf on line 2 is unread" in each for each in result["warnings"])
    [said] = outcome.stderr.splitlines()
    assert said.startswith("march/c.json: the receipt ../b.pdf of EX-1 is left out: its path must")


def test_one_file_under_two_names_is_a_duplicate(cli, march):
    (march / "copy.pdf").write_bytes(RECEIPT)
    (march / "other.pdf").write_bytes(pdf("1.00"))
    names = ("a.pdf", "copy.pdf", "other.pdf")
    cli.write("march/c.jsonl", *(naming(x, claim_id=x, check="duplicate") for x in names))

    first, copy, other = (each["findings"] for each in cli("check", "march", "--json").objects)
    assert (first, other) == ([], [])
    assert [each["related"] for each in copy] == [[{"claim_id": "a.pdf", "line": 1}]]


def test_standard_input_has_no_folder(cli, march, monkeypatch):
    sent = json.dumps(naming("march/a.pdf", check="duplicate")).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(sent)))

    assert "it has no folder" in cli("check", "-").stderr


def test_submit_uploads_and_nobody_fetches_a_url(cli, march, store, redis_server, start_worker):
    cli.configure(redis_url=redis_server.url)
    start_worker()
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.pdf"
        cli.write("march/c.json", naming("a.pdf", url))
        for command in (["check"], ["submit", "--wait"]):
            outcome = cli(*command, "march", "--json")
            assert "nothing is fetched from a URL" in outcome.stderr
            assert [each["read_by"] for each in outcome.objects[0]["receipts"]] == ["text", None]

        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    mismatch, unread = (each["details"] for each in results(store)[0]["findings"])
    assert (mismatch["differs"], unread) == ("total", {"unread": [url]})


def test_a_dry_run_stores_nothing_and_a_kept_receipt_is_not_left_out(
    cli, march, store, redis_server
):
    cli.configure(redis_url=redis_server.url)
    cli.write("march/c.json", naming("a.pdf"))
    [shown] = cli("submit", "march", "--dry-run", "--json").objects
    assert (shown["new_lines"], shown["claims"][0]["outcome"]) == (1, "accepted")
    assert (store.claims.get("EX-1"), store.redis.keys("*receipt*")) == (None, [])

    cli("submit", "march")
    (march / "a.pdf").unlink()
    for options in ([], ["--dry-run"]):
        said = cli("submit", "march", *options).stderr
        assert "the stored receipt a.pdf of EX-1 is kept" in said
        assert "left out" not in said
    assert "0 new lines, 1 repeated, 0 changed" in said
