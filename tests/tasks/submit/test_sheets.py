"""Sheets with no claim ids, and versions that replace others. Redis forgets after every upload."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from adapters.formats import InputFile, Limits, ReadOptions, parse_claim, read_file
from adapters.ledger import ClaimFilter, Store, connect
from evals.release import Release
from policy.terms.engagement import Engagement
from tasks.erase import erase
from tasks.submit.plan import Planner
from tasks.submit.uploads import submit_items, upload_files
from tests.support.attached import pdf, sha256
from tests.support.claims import terms
from tests.support.ledger import drain
from worker.settings import Settings
from worker.wiring import attacher

HEADER = "Employee,Date,Amount,Description"
TAXI, HOTEL = "Ann,2026-03-02,20.00,Taxi", "Ann,2026-03-03,200.00,Hotel"
TERMS = Engagement.model_validate(terms())
OPTIONS = ReadOptions(engagement="ENG-1")


def sheet(*rows, name="expenses.csv", header=HEADER):
    return InputFile(name, "\n".join([header, *rows, ""]).encode())


@pytest.fixture
def upload(lasting):
    lasting.terms.add("ENG-1", TERMS)

    def upload(*files, options=OPTIONS, **choices):
        attaching = attacher(Settings(), lasting.receipts)
        reports, _ = upload_files(lasting, files, options, attaching, **choices)
        drain(lasting)
        lasting.archiver.keep_up()
        return reports[-1]

    return upload


def claims(store):
    found = store.claims.find(ClaimFilter())
    return [parse_claim(store.claims.payload(each.claim_id), Limits()) for each in found]


def charges(store):
    return sorted(f"{x.date:%m-%d} {x.amount}" for claim in claims(store) for x in claim.lines)


BOTH = ["03-02 20.00", "03-03 200.00"]
sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def test_a_new_sheet_of_the_same_name_adds_its_rows_once(upload, lasting):
    later = ("Ann,2026-03-30,20.00,Taxi", "Ann,2026-04-01,200.00,Hotel")
    [first] = upload(sheet(TAXI, HOTEL)).accepted
    assert lasting.redis.hget(f"expensecheck:claim:{first.claim_id}", "payload") is None
    assert upload(sheet(*later)).accepted
    again = upload(sheet(*later, name="expenses (1).csv"))
    assert (len(again.repeats), again.accepted) == (1, [])
    assert charges(lasting) == [*BOTH, "03-30 20.00", "04-01 200.00"]


@sqlite_only
def test_rows_repeat_whatever_their_order_spelling_or_other_columns(upload, lasting):
    upload(sheet(TAXI, HOTEL))
    for same in (
        sheet(HOTEL, TAXI, name="other.csv"),
        sheet("ANN,2 March 2026,20,taxi", "ANN,3 March 2026,200,Hotel"),
        sheet(
            f"{TAXI},Cabs,USD,Acme",
            f"{HOTEL},Inn,USD,Acme",
            header=f"{HEADER},Vendor,Currency,Client",
        ),
        sheet("2026-03-02,20.00", header="Date,Amount"),
    ):
        report = upload(same)
        assert (len(report.repeats), report.accepted, report.held) == (1, [], [])
    assert charges(lasting) == BOTH


@sqlite_only
def test_equal_rows_stay_two_within_a_file_and_for_two_people(upload, lasting):
    upload(sheet(TAXI, TAXI), sheet(TAXI))
    assert len(charges(lasting)) == 2
    upload(sheet(TAXI, TAXI, TAXI, TAXI.replace("Ann", "Bob")))
    assert len(charges(lasting)) == 4


@sqlite_only
def test_next_months_equal_charge_is_new(upload, lasting):
    upload(sheet(TAXI))
    upload(sheet(TAXI.replace("-03-", "-04-")))
    assert charges(lasting) == ["03-02 20.00", "04-02 20.00"]


@sqlite_only
@pytest.mark.parametrize(
    ("mended", "charge"),
    [("Ann,2026-02-27,20.00,Taxi", "02-27 20.00"), ("Ann,2026-03-02,25.00,Taxi", "03-02 25.00")],
)
def test_a_mended_row_replaces_only_when_asked(upload, lasting, mended, charge):
    [first] = upload(sheet(TAXI, HOTEL, "Ann,2026-03-04,5.00,Tea")).accepted
    [held] = upload(sheet(mended, HOTEL)).held
    assert "would replace line 1 (20.00 on 2026-03-02)" in held.notes[0]
    assert charges(lasting) == [*BOTH, "03-04 5.00"]
    [taken] = upload(sheet(mended, HOTEL), corrections=True).accepted
    assert taken.claim_id == first.claim_id
    assert charges(lasting) == [charge, "03-03 200.00", "03-04 5.00"]
    assert not upload(sheet(mended, HOTEL), corrections=True).accepted


@sqlite_only
def test_a_held_row_can_be_sent_as_new(upload, lasting):
    upload(sheet(TAXI, HOTEL))
    upload(sheet("Ann,2026-03-02,25.00,Taxi", HOTEL), corrections=False)
    assert charges(lasting) == ["03-02 20.00", "03-02 25.00", "03-03 200.00"]


@sqlite_only
def test_a_mended_engagement_or_client_moves_rows_without_doubling_them(upload, lasting):
    header = f"{HEADER},Client"
    rows = sheet(f"{TAXI},Acme", f"{HOTEL},Acme", header=header)
    upload(rows, options=ReadOptions(engagement="TYPO"))
    assert upload(rows).held
    upload(rows, corrections=True)
    assert [each.engagement_id for each in claims(lasting)] == ["ENG-1"]
    upload(sheet(f"{TAXI},Acme", f"{HOTEL},Zeta", header=header), corrections=True)
    assert sorted(each.client for each in claims(lasting)) == ["Acme", "Zeta"]
    assert charges(lasting) == BOTH


@sqlite_only
@pytest.mark.parametrize("ids", [("", ""), ("Claim no,", "EX-1,")])
def test_receipts_can_follow_their_sheet_and_outlast_sending_it_again(upload, lasting, ids):
    rows = sheet(f"{ids[1]}{TAXI},a.pdf", header=f"{ids[0]}{HEADER},Attachment")
    receipt = pdf()
    upload(rows)
    assert upload(InputFile("a.pdf", receipt), rows).accepted
    assert upload(rows).repeats
    upload(InputFile(rows.name, rows.content.replace(b"20.00", b"21.00")), corrections=True)
    [claim] = claims(lasting)
    assert (claim.lines[0].amount, claim.sha256_of("a.pdf")) == (21, sha256(receipt))


@sqlite_only
def test_two_files_of_an_upload_with_one_id_do_not_overwrite_each_other(upload, lasting):
    one, two = (sheet(f"EX-1,{row}", header=f"Claim no,{HEADER}") for row in (TAXI, HOTEL))
    [held] = upload(one, two).held
    assert "same id" in held.notes[0]
    assert charges(lasting) == ["03-02 20.00"]


def test_a_plan_sorts_the_rows_and_stores_nothing(store):
    submit_items(store, list(read_file(sheet(TAXI, HOTEL), OPTIONS)), Limits())
    later = sheet(TAXI, HOTEL.replace("200", "210"), "Ann,2026-03-09,5.00,Tea")
    [[added, amended]] = Planner(store, Limits()).plan([list(read_file(later, OPTIONS))])
    assert [len(x) for x in (added.new, amended.repeated, amended.changed)] == [1, 1, 1]
    assert charges(store) == BOTH


def test_uploads_at_the_same_moment_neither_double_nor_overwrite(store):
    files = [
        sheet(TAXI, name="a.csv"),
        sheet(TAXI, name="b.csv"),
        sheet(HOTEL, name="a.csv"),
        sheet(HOTEL, name="c.csv"),
    ]
    store.listings.clients()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda x: submit_items(store, list(read_file(x, OPTIONS)), Limits()), files))
    assert charges(store) == BOTH


def test_a_submitter_learns_nothing_of_anothers_rows(store):
    items = list(read_file(sheet(TAXI), OPTIONS))
    sent = [submit_items(store, items, Limits(), sender=x).sent[0] for x in ("sam", "sue", "sue")]
    assert [each.outcome for each in sent] == ["accepted", "accepted", "duplicate"]
    assert sent[0].claim_id != sent[1].claim_id == sent[2].claim_id


@pytest.mark.heavy
def test_a_sheet_that_the_first_release_stored_is_a_repeat(redis_server, tmp_path):
    (path := tmp_path / "expenses.csv").write_bytes(sheet(TAXI, HOTEL).content)
    command = ("-m", "worker", "submit", str(path), "--json", "--engagement", "ENG-1")
    old = json.loads(
        Release.unpacked(tmp_path / "old").python(*command, redis_url=redis_server.url)
    )
    with connect(redis_server.url) as redis:
        store = Store(redis)
        store.prepare()
        items = list(read_file(sheet(HOTEL, TAXI, name="again.csv"), OPTIONS))
        [sent] = submit_items(store, items, Limits()).sent
    assert (sent.claim_id, sent.outcome) == (old["claim_id"], "duplicate")


@sqlite_only
def test_an_erased_claimants_rows_are_forgotten(upload, lasting):
    upload(sheet(TAXI, HOTEL))
    [stored] = claims(lasting)
    erase(lasting, Limits(), "Ann", by="ada")
    assert lasting.listings.sheets_near([stored], None) == []
    assert upload(sheet(TAXI, HOTEL)).accepted
