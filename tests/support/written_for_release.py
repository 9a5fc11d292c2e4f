"""A program written against the first release: it fills a store, and says what a store holds."""

import json
import sys

from adapters.store import ClaimFilter, Store, connect
from tasks.operations import answer, register_terms

from adapters.formats import Limits
from adapters.receipts import ReceiptLimits
from adapters.receipts.files import ReceiptFile
from policy.terms import Engagement
from tests.support.claims import claim, line, terms
from tests.support.ledger import drain, submit

RECEIPT = ReceiptFile.of(b"%PDF-1.4", ReceiptLimits())


def fill(store):
    register_terms(store, [Engagement.model_validate(terms(engagement_id="ENG-77"))])
    store.receipts.keep(RECEIPT)
    with_receipt = line(date="2026-02-12", attachments=[f"sha256:{RECEIPT.sha256}"])
    submit(
        store,
        claim("CLEAR", line(merchant="Leeds Inn")),
        claim("ANSWERED", line(date="2026-02-11", amount="900.00")),
        claim("RECEIPT", with_receipt),
        claim("FAILED", currency="EUR"),
        claim("WAITING", line(date="2026-02-13"), engagement_id="ENG-99", engagement=None),
    )
    drain(store)
    answer(store, Limits(), "ANSWERED", line=1, category="hotel", units=2, by="Rita")
    drain(store)
    submit(store, claim("QUEUED", line(date="2026-02-14")))


def describe(store):
    claims = store.claims
    described = {
        record.claim_id: {
            "record": [record.state, record.reason, record.revision, record.updated_at],
            "outcome": [record.result_json, record.failure_json],
            "payload": claims.payload(record.claim_id),
            "answers": [(x.by, x.units, x.at) for x in claims.answers(record.claim_id)],
            "revisions": [
                (x.revision, at, claims.result_at(record.claim_id, x.revision).why)
                for x, at in claims.published(record.claim_id)
            ],
        }
        for record in claims.find(ClaimFilter())
    }
    whole = {
        "claims": described,
        "to review": [x.claim_id for x in claims.find(ClaimFilter(needs_review=True))],
        "terms": store.terms.get("ENG-77").sha256,
        "receipt": store.receipts.content(RECEIPT.sha256),
    }
    return json.dumps(whole, default=str)


if __name__ == "__main__":
    stored = Store(connect(sys.argv[1]))
    stored.prepare()
    fill(stored)
    sys.stdout.write(describe(stored))
