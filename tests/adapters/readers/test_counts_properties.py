"""What holds for the count grammar on any text."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.readers.embedded.counts import count_units

CLAIMS = Path(__file__).parents[2] / "data/claims/claims.jsonl"
UNITS = ["night", "person-day", "person", "journey", "item", "hour"]
VOCABULARY = """
    0 1 2 3 12 99999 1,000 ٣ ² İ \u017fix two dozen half both single pair a x × + - , ;
    . ( ) / : me and
    with of the to for each only from nights rooms days pax staff client CFO Ann flights taxi back
    parcels copies lunches tables booked cancelled stayed extended by less third no-show never Mon
    Fri March 31st 0th 31/02 99/99/99 2026-13-45 check-in out week twice hours way extra
"""
wordy = st.lists(st.sampled_from(VOCABULARY.split()), max_size=14).map(" ".join)


@settings(max_examples=500, deadline=None, derandomize=True)
@given(
    description=wordy | wordy.map(lambda text: text.replace(" ", "")) | st.text(),
    unit=st.sampled_from(UNITS) | st.sampled_from(["", " ", "(", "half-day", "m²"]),
    stated=st.integers(-1, 20) | st.integers(),
)
def test_any_text_gives_a_count_in_range_or_none(description, unit, stated):
    if count := count_units(description, unit, stated):
        assert 0 <= count.start < count.end <= len(description)
        assert 0 <= count.units <= 1_000_000


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("filler", ["9", "99999 x ", "me and ", "Mon, ", "to A, ", "(", "12 - "])
def test_a_long_hostile_description_is_read(unit, filler):
    description = (filler * 4000)[:4000]
    count = count_units(description, unit, 1)
    assert count is None or count.end <= len(description)


def test_no_count_changes_in_the_reference_claims():
    read = 0
    for claim in map(json.loads, CLAIMS.read_text().splitlines()):
        for line in claim["lines"]:
            for unit in UNITS:
                count = count_units(line["description"], unit, line["units"])
                assert count is None or count.units == line["units"], line["description"]
                read += 1
    assert read
