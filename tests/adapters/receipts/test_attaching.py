"""From an attachment's name to its file, and from the file to the claim's payload."""

import json
import os
from functools import partial

import pytest

from adapters.formats import Document, Limits, parse_claim
from adapters.receipts import ReceiptLimits
from adapters.receipts.attaching import Attacher
from adapters.receipts.files import ReceiptLeftOutError, in_folder
from adapters.receipts.local import LocalReceipts
from policy.claims.receipt import Receipt
from tests.support.attached import sha256

PDF = b"%PDF-1.4 a receipt"
LIMITS = ReceiptLimits(max_receipt_bytes=len(PDF))
ROW = '{ "date":"2026-02-10",\n\t"amount": 260.10, "attachments": "a.pdf; a.pdf" }'


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "march"
    (folder / "scans").mkdir(parents=True)
    (tmp_path / "march-2").mkdir()
    for name in ("outside.pdf", "march-2/a.pdf", "march/a.pdf", "march/scans/b.pdf"):
        (tmp_path / name).write_bytes(PDF)
    (folder / "large.pdf").write_bytes(PDF + b"!")
    (folder / "page.pdf").write_text("<html>")
    links = {"in": "scans/b.pdf", "out": "../outside.pdf", "next": "../march-2", "loop": "loop"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.pdf")
    return folder


def attach(folder, text):
    attacher = Attacher(Limits(), LIMITS, keep=lambda _: None)
    find = partial(in_folder, folder, LIMITS)
    return list(attacher.attach([Document("c.json", text.encode())], find))


@pytest.mark.parametrize("name", ["a.pdf", "./a.pdf", "scans/b.pdf", r"scans\b.pdf", "in"])
def test_a_file_within_the_folder_is_found(folder, name):
    assert in_folder(folder, LIMITS, name).sha256 == sha256(PDF)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../outside.pdf", "must be relative"),
        (r"..\outside.pdf", "must be relative"),
        ("scans/../../outside.pdf", "must be relative"),
        ("{folder}/a.pdf", "must be relative"),
        (r"C:\a.pdf", "must be relative"),
        ("file://{folder}/a.pdf", "URL"),
        ("out", "leads out"),
        ("next/a.pdf", "leads out"),
        ("next/missing.pdf", "leads out"),
        ("loop", "cannot be followed|no such file"),
        ("a\0.pdf", "cannot be followed"),
        ("a" * 2000, "too long|no such file"),
        ("missing.pdf", "no such file"),
        ("scans", "not a regular file"),
        ("pipe.pdf", "not a regular file"),
        ("page.pdf", "not a PDF"),
        ("large.pdf", "MAX_RECEIPT_BYTES is 18"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_any_other_is_refused_with_its_cause(folder, name, cause):
    with pytest.raises(ReceiptLeftOutError, match=cause):
        in_folder(folder, LIMITS, name.format(folder=folder))


def test_hashes_are_added_and_every_other_byte_stays(folder):
    text = f'\n{{"claim_id":"É}}", "metadata": {{"attachment_sha256": 1}},"lines":[{ROW}]\n}}\n'
    [document] = attach(folder, text)

    added = f', "attachment_sha256": {{"a.pdf": "{sha256(PDF)}"}}'
    assert document.payload.decode().replace(added, "") == text
    claim = parse_claim(document.payload, Limits())
    assert (claim.sha256_of("a.pdf"), claim.lines[0].source.text) == (sha256(PDF), ROW)


def test_a_file_outranks_a_stated_hash_and_a_hash_stands_in_for_a_missing_file(folder):
    stated = json.dumps({"a.pdf": "0" * 64, "sent.pdf": "1" * 64})
    row = ROW.replace("; a.pdf", "; sent.pdf")
    [document] = attach(folder, f'{{"attachment_sha256": {stated}, "claim_id":1, "lines":[{row}]}}')

    hashes = parse_claim(document.payload, Limits()).attachment_sha256
    assert hashes == {"a.pdf": sha256(PDF), "sent.pdf": "1" * 64}


@pytest.mark.parametrize(
    "text",
    [
        '{"claim_id": "A", "lines": [{"date": "2026-02-10", "amount": 1}]}',
        f'{{"claim_id": "A", "lines": [{ROW.replace("a.pdf", "sha256:" + "0" * 64)}]}}',
        f'{{"claim_id": "A", "lines": [{ROW}',
        f'{{"lines": [{ROW}]}}',
    ],
    ids=["no attachments", "named by hash", "malformed", "invalid"],
)
def test_other_payloads_are_untouched(folder, text):
    assert attach(folder, text) == [Document("c.json", text.encode())]


def test_a_run_reads_a_file_when_it_is_wanted_and_only_if_it_is_unchanged(folder):
    receipts = LocalReceipts(lambda _: Receipt(read_by="text"), LIMITS)
    receipts.keep(in_folder(folder, LIMITS, "a.pdf"))
    (folder / "a.pdf").write_bytes(b"%PDF-1.4 another")

    assert receipts.reading(sha256(PDF)) == Receipt.unread("the file changed during the run")
