"""Run the pipeline on a claim, with the readings that a test chooses."""

from dataclasses import dataclass

import pytest

from adapters.formats import Document
from adapters.readers.columns import ColumnsReader
from policy.claims.reading import ClaimReading
from policy.errors import CheckError
from tasks.checking.batch import check_all
from tasks.checking.pipeline import ClaimContext, Pipeline
from tests.support.claims import payload


@dataclass
class GivenReader:
    readings: dict
    name = "given"
    model = None
    prompt_version = None

    def read(self, lines, categories):
        return ClaimReading(self.readings)


def check(claim, readings=None, *, answers=(), **options):
    """`claim` is a dict, text or bytes. Without readings by line number, the columns stand."""
    if isinstance(claim, dict):
        claim = payload(claim)
    reader = ColumnsReader() if readings is None else GivenReader(readings)
    sent = claim.encode() if isinstance(claim, str) else claim
    return Pipeline(reader).check(sent, past=ClaimContext(answers=answers), **options)


def check_in_order(*claims, **pipeline_options):
    """The results of one run, so that each claim has those before it as its history."""
    documents = [Document("", payload(each)) for each in claims]
    pipeline = Pipeline(ColumnsReader(), **pipeline_options)
    return [outcome for outcome, _ in check_all(pipeline, documents, lambda _: None)]


def refusal(claim):
    with pytest.raises(CheckError) as raised:
        check(claim)
    return raised.value
