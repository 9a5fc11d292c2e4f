"""Supplying what a line was missing: a fact, an approval reference or a receipt."""

import datetime as dt
from collections.abc import Mapping

from adapters.formats import Limits
from adapters.ledger import Store
from adapters.receipts.files import ReceiptFile
from policy.errors import CheckError
from policy.review.answer import Supply
from policy.review.supplied import FACTS, as_sent, parsed, receipt_name
from policy.terms.places import country_code
from tasks.review.answer import InvalidAnswerError, OpenLine, open_line


def supply(
    store: Store,
    limits: Limits,
    claim_id: str,
    *,
    line: int,
    by: str,
    facts: Mapping[str, str],
    approval: str | None = None,
    receipt: ReceiptFile | None = None,
    revision: int | None = None,
    inline_terms: bool = True,
) -> Supply:
    """Log the values beside the claim, and queue it for a new revision, as an answer does."""
    for name in facts:
        if name not in FACTS:
            raise InvalidAnswerError(f"{name!r:.40} is not a fact; choose from {', '.join(FACTS)}")
    typed = {**facts, **({} if approval is None else {"approval": approval})}
    if not (typed or receipt):
        raise InvalidAnswerError("give a fact, an approval reference or a receipt")
    opened = open_line(store, limits, claim_id, line, by, revision, inline_terms=inline_terms)
    values = {name: _accepted(opened, name, text) for name, text in typed.items()}
    if receipt:
        store.receipts.keep(receipt, for_claim=claim_id)
        values["receipt"] = receipt_name(receipt.sha256)
    now = dt.datetime.now(dt.UTC)
    stated = Supply(line=line, fingerprint=opened.fingerprint, values=values, by=opened.by, at=now)
    opened.log(stated)
    return stated


def _accepted(opened: OpenLine, name: str, text: str) -> str:
    if (sent := as_sent(opened.claim, opened.line, name)) is not None:
        raise InvalidAnswerError(
            f"the claim already gives {name} as {sent}; to change it, send the claim again"
        )
    try:
        value = parsed(name, text.strip())
    except CheckError as error:
        raise InvalidAnswerError(f"{name}: {error.message}") from None
    if value is None:
        raise InvalidAnswerError(f"{name}: {text!r:.40} says that there is none")
    if name == "country" and country_code(value) is None:
        raise InvalidAnswerError(
            f"{text!r:.40} is not a country; write its name, or a code such as GB"
        )
    return text.strip()
