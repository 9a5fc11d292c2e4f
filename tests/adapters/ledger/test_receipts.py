"""Receipts in Redis: how long they stay, and how often they are read."""

import pytest

from adapters.receipts import ReceiptLimits
from adapters.receipts.files import ReceiptFile
from policy.claims.receipt import Receipt
from tasks.checking.receipts import ReadOnce
from tests.support.attached import naming
from tests.support.ledger import drain, submit

FILE = ReceiptFile.of(b"%PDF-1.4 a receipt", ReceiptLimits())
DAY = 86_400


def pass_days(store, days):
    for name in ("expensecheck:receipts", "expensecheck:place:done"):
        for member in store.redis.zrange(name, 0, -1):
            store.redis.zincrby(name, -days * DAY, member)
    store.tidy()


def test_a_receipt_lasts_for_the_retention_from_when_it_was_last_sent(store):
    for _ in range(2):
        store.receipts.keep(FILE)
        pass_days(store, 89)
        assert store.receipts.content(FILE.sha256) == FILE.content

    pass_days(store, 2)
    store.receipts.save_reading(FILE.sha256, Receipt())
    assert store.redis.keys("*receipt*") == []


def test_a_receipt_lasts_as_long_as_a_claim_that_names_it(store):
    store.receipts.keep(FILE)
    submit(store, naming(f"sha256:{FILE.sha256}", check="duplicate"))
    pass_days(store, 400)
    drain(store)
    pass_days(store, 89)
    assert store.receipts.content(FILE.sha256) == FILE.content

    pass_days(store, 2)
    assert store.claims.get("EX-1").expired
    assert store.receipts.content(FILE.sha256) is None


@pytest.mark.parametrize(("may_change", "reads"), [(False, 1), (True, 2)])
def test_a_reading_is_kept_unless_it_may_change(store, may_change, reads):
    seen = []

    def read(content):
        seen.append(content)
        return Receipt.unread("it is blank", may_change=may_change)

    assert "has been uploaded" in ReadOnce(store.receipts, read)(FILE.sha256).remark
    for _ in range(2):
        store.receipts.keep(FILE)
        assert ReadOnce(store.receipts, read)(FILE.sha256).remark == "it is blank"
    assert seen == [FILE.content] * reads


def test_the_first_of_two_workers_readings_stands(store):
    store.receipts.keep(FILE)
    first = store.receipts.save_reading(FILE.sha256, Receipt(read_by="text"))

    assert store.receipts.save_reading(FILE.sha256, Receipt(read_by="ocr")) == first
