import io
import json
import signal
import subprocess
import sys
from decimal import Decimal

import openpyxl
import pytest

from adapters.exports.outgoing.formats import HandoverFormat, handover_file
from adapters.formats import Document, Limits, ReadOptions, load_stream, parse_claim, read_file
from adapters.ledger import keys
from policy.errors import UsageError
from policy.review.marks import Mark
from tasks.erase import erase
from tasks.handover.billing import propose
from tasks.handover.history import handed_over, recorded_handover
from tasks.replay import WrongStateError, discard, replay
from tasks.restore import restore
from tasks.review.marks import mark
from tasks.review.withdraw import withdraw
from tests.support.claims import claim, line, terms
from tests.support.handover import hand, rows_of, send, uphold

OVER = line(amount="300.00")
SUMS = ("claim_id", "line", "amount", "amount_upheld", "amount_clear")


def test_closed_lines_go_once_and_the_other_claims_are_named(store):
    unbilled = line(billable=False, amount="10.00")
    send(store, claim("A", OVER, line(), unbilled), claim("B", OVER), claim("C", lines=[]))
    uphold(store, "A")

    proposal = propose(store, Limits(), "ENG-77")
    assert [(x.claim_id, x.why) for x in proposal.held_back] == [
        ("B", "it has open items"),
        ("C", "it could not be checked"),
    ]
    assert handed_over(store, "ENG-77").handovers == []
    assert rows_of(hand(store), *SUMS, "mark", "by") == [
        ("A", "1", "300.00", "20.00", "280.00", "upheld", "Rita"),
        ("A", "2", "260.00", "0.00", "260.00", "", ""),
    ]

    mark(store, "B", Mark.SET_ASIDE, by="Rita", line=1, reason="Agreed")
    with pytest.raises(WrongStateError, match="have changed"):
        hand(store, fingerprint=proposal.fingerprint)
    assert rows_of(hand(store, "eng-77"), *SUMS) == [("B", "1", "300.00", "0.00", "300.00")]
    assert hand(store).rows == []
    assert len(handed_over(store, "ENG-77").handovers) == 2


def test_each_kind_of_change_gives_its_correction_and_the_record_stays(store):
    names = ("changed", "dropped", "failed", "moved", "reopened", "replayed", "withdrawn")
    send(store, *(claim(name) for name in names), claim("dropped", line(), line(amount="5.00")))
    first = hand(store)

    send(store, claim("changed", line(amount="200.00")), claim("dropped", notes="Mended"))
    send(store, claim("moved", engagement_id="ENG-88"), claim("reopened", OVER))
    send(store, claim("failed", lines=[]))
    withdraw(store, "withdrawn", by="Rita", reason="Sent twice")
    replay(store, "replayed", force=True)
    with pytest.raises(WrongStateError, match="withdraw it"):
        discard(store, "failed")

    second = hand(store)
    assert rows_of(second, "claim_id", "amount_clear", "correction") == [
        ("changed", "-260.00", "changed"),
        ("changed", "200.00", "changed"),
        ("dropped", "-5.00", "dropped"),
        ("failed", "-260.00", "reopened"),
        ("moved", "-260.00", "moved"),
        ("reopened", "-260.00", "reopened"),
        ("withdrawn", "-260.00", "withdrawn"),
    ]
    assert set(rows_of(second, "corrects")) == {(first.handover_id,)}
    assert rows_of(hand(store, "ENG-88"), "claim_id", "correction") == [("moved", "")]
    for made in (first, second):
        assert rows_of(recorded_handover(store, "ENG-77", made.handover_id)) == rows_of(made)


def test_an_upheld_finding_is_shown_and_takes_nothing_off(store):
    stay = line(merchant="Grand Hotel")
    send(store, claim("B", stay, stay, engagement=terms(audit={"duplicate": {}})))
    mark(store, "B", Mark.UPHELD, by="Rita", finding="duplicate")

    made = hand(store)

    assert rows_of(made, "amount_clear", "mark")[1] == ("260.00", "upheld")
    assert [(x.claim_id, x.also_upheld) for x in made.with_more_upheld] == [
        ("B", "duplicate ($260.00)")
    ]


def test_of_two_at_once_the_later_holds_only_what_the_earlier_did_not(store, monkeypatch):
    send(store, claim("A"), claim("B", OVER))
    record, others = store.handovers.record, []

    def overtaken(*arguments):
        monkeypatch.undo()
        mark(store, "B", Mark.OPEN, by="Rita", line=1)
        others.append(hand(store))
        uphold(store, "B")
        return record(*arguments)

    uphold(store, "B")
    monkeypatch.setattr(store.handovers, "record", overtaken)

    assert rows_of(hand(store), "claim_id") == [("B",)]
    assert rows_of(others[0], "claim_id") == [("A",)]


def test_a_repeat_after_a_lost_reply_records_nothing_more(store):
    send(store, claim())
    made = propose(store, Limits(), "ENG-77", handover_id="h1")

    assert [store.handovers.record("h1", "", made.parts, made.seen) for _ in "12"] == [True, True]
    assert len(store.handovers.parts("ENG-77")) == 1


# Dies once so many of the bytes of the command that records the hand-over have been sent.
DYING = """
import os, signal, sys, redis.connection
from adapters.formats import Limits
from adapters.ledger import Store, connect
from tasks.handover.billing import hand_over

send = redis.connection.AbstractConnection.send_packed_command
def cut_short(self, command, check_health=True):
    whole = b"".join(command)
    if b'"reversals"' not in whole:
        return send(self, command, check_health)
    send(self, [whole[: int(len(whole) * float(sys.argv[2]))]], check_health)
    if sys.argv[2] == "1":
        self.read_response()
    os.kill(os.getpid(), signal.SIGKILL)
redis.connection.AbstractConnection.send_packed_command = cut_short
hand_over(Store(connect(sys.argv[1])), Limits(), "ENG-77")
"""


@pytest.mark.heavy
def test_a_kill_records_all_or_none(store, redis_server):
    send(store, claim("first"))
    hand(store)
    send(store, *(claim(f"EX-{n}") for n in range(20)))

    for share, recorded in (("0.5", [1]), ("0.999", [1]), ("1", [1, 20])):
        ended = subprocess.run([sys.executable, "-c", DYING, redis_server.url, share])
        assert ended.returncode == -signal.SIGKILL
        assert [len(x.rows) for x in handed_over(store, "ENG-77").handovers] == recorded
    assert hand(store).rows == []


def test_redis_forgets_the_record_of_a_claim_that_it_had_forgotten(lasting):
    send(lasting, claim())
    lasting.archiver.keep_up()
    made = hand(lasting)
    lasting.archiver.keep_up()

    assert lasting.redis.keys(f"{keys.PREFIX}*log*") == []
    assert lasting.claims.counts()["done"] == 1
    assert rows_of(recorded_handover(lasting, "ENG-77", "last")) == rows_of(made)


def test_a_record_survives_the_loss_of_redis_straight_after_it(lasting):
    send(lasting, claim("A"), claim("B"))
    lasting.archiver.keep_up()
    first = hand(lasting)

    lasting.redis.flushall()
    lasting.prepare()
    assert restore(lasting, Limits()).is_done

    assert rows_of(recorded_handover(lasting, "ENG-77", "last")) == rows_of(first)
    assert hand(lasting).rows == []
    withdraw(lasting, "A", by="Rita", reason="Sent twice")
    assert rows_of(hand(lasting), "claim_id", "amount") == [("A", "-260.00")]


def test_an_erasure_leaves_no_name_even_in_a_correction(lasting):
    hers = {"claimant": "Zelda Quixote"}
    send(lasting, claim("zelda-quixote-1", **hers), claim("passed-on", **hers), claim("other"))
    lasting.archiver.keep_up()
    hand(lasting)
    send(lasting, claim("passed-on"))
    hand(lasting)

    assert erase(lasting, Limits(), "Zelda Quixote", by="Ada").still_named_in == []

    first, second = handed_over(lasting, "ENG-77").handovers
    assert (rows_of(first, "claim_id"), first.claims_gone) == ([("other",)], 2)
    assert rows_of(second, "claim_id", "claimant") == [("passed-on", "A. Example")]
    assert hand(lasting).rows == []
    assert lasting.redis.zrange(f"{keys.PREFIX}archived-with-log", 0, -1) == [b"other"]
    if file := lasting.archiver.database().file:
        assert not any(b"quixote" in x.read_bytes().lower() for x in file.parent.iterdir())


def test_text_stays_text_in_each_format_and_ledes_reads_back(store):
    words = '=HYPERLINK("x") | a[]\r\n20260210|b [[]]'
    names = {"claimant": "@Ann|Lee", "client": "+Client[]", "engagement_id": "../E|1"}
    refund = line(amount="-15.00", description=words)
    send(store, claim("=A|1", line(amount="300.00", description=words), refund, **names))
    uphold(store, "=A|1")
    made = hand(store, "../E|1")
    flat, book, ledes = (handover_file(made, each) for each in HandoverFormat)

    assert flat.name == f"handover-e-1-{made.handover_id}.csv"
    assert rows_of(made, "claim_id", "claimant", "amount")[1] == ("'=A|1", "'@Ann|Lee", "-15.00")
    cells = list(openpyxl.load_workbook(io.BytesIO(book.content))["Lines"].rows)[1]
    assert (cells[0].value, cells[9].value) == ("=A|1", 280)
    assert "f" not in {cell.data_type for cell in cells}
    [read] = read_file(load_stream(ledes.name, io.BytesIO(ledes.content), Limits()), ReadOptions())
    assert isinstance(read, Document)
    invoice = parse_claim(read.payload, Limits())
    assert [x.amount for x in invoice.lines] == [Decimal(280), Decimal(-15)]
    assert Decimal(json.loads(read.payload)["stated_total"]) == made.totals["USD"].amount_clear


def test_two_currencies_are_refused_as_ledes_before_anything_is_recorded(store):
    send(store, claim("A"), claim("B", currency="EUR", engagement=terms(currency="EUR")))

    with pytest.raises(UsageError, match="EUR and USD"):
        hand(store, fit_for=HandoverFormat.LEDES)
    assert handed_over(store, "ENG-77").handovers == []
