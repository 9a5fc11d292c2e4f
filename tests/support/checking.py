"""Run the pipeline on a claim, with the readings that a test chooses."""

from dataclasses import dataclass

import pytest

from adapters.readers.columns import ColumnsReader
from policy.errors import CheckError
from policy.reading import ClaimReading
from tasks.pipeline import Pipeline
from tests.support.claims import payload


@dataclass
class GivenReader:
    readings: dict
    name = "given"
    model = None
    prompt_version = None

    def read(self, lines, categories):
        return ClaimReading(self.readings)


def check(claim, readings=None, **options):
    """`claim` is a dict, text or bytes. Without readings by line number, the columns stand."""
    if isinstance(claim, dict):
        claim = payload(claim)
    reader = ColumnsReader() if readings is None else GivenReader(readings)
    return Pipeline(reader).check(claim.encode() if isinstance(claim, str) else claim, **options)


def refusal(claim):
    with pytest.raises(CheckError) as raised:
        check(claim)
    return raised.value
