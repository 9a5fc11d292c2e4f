"""Closing claims, handing them over, and reading the files back."""

import csv
import io

from adapters.exports.outgoing.formats import HandoverFormat, handover_file
from adapters.formats import Limits
from policy.review.marks import Mark
from tasks.handover.billing import hand_over
from tasks.review.marks import mark
from tests.support.ledger import drain, submit


def send(store, *claims):
    submit(store, *claims)
    drain(store)


def uphold(store, claim_id, line=1):
    mark(store, claim_id, Mark.UPHELD, by="Rita", line=line)


def hand(store, engagement_id="ENG-77", **options):
    return hand_over(store, Limits(), engagement_id, by="Rita", **options).handover


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def rows_of(handover, *columns):
    rows = csv_rows(handover_file(handover, HandoverFormat.CSV).content)
    return [tuple(row[name] for name in columns) for row in rows] if columns else rows
