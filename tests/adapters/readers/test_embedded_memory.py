from dataclasses import replace

import pytest

from adapters.readers.embedded import EmbeddedReader, memory
from policy.claims.reading import LineText, Reading
from policy.terms.categories import STANDARD, TREE

NINE = [*STANDARD.values()]
LINE = LineText(1, None, 1, "Ref 4411")
READING = Reading("meals", 1, "embedded")


def read(reader, line, categories=NINE):
    return reader.read([line], categories).readings[line.line]


def test_a_repeated_line_is_read_once_whatever_its_number():
    reader = EmbeddedReader()
    assert read(reader, LINE) is read(reader, replace(LINE, line=7))


@pytest.mark.parametrize(
    "change",
    [
        {"category": "hotel"},
        {"units": 2},
        {"description": "Taxi"},
        {"merchant": "Hilton"},
        {"mcc": "7011"},
    ],
)
def test_a_line_that_differs_is_read_afresh(change):
    reader = EmbeddedReader()
    assert read(reader, LINE) != read(reader, replace(LINE, **change))


def test_a_line_is_read_afresh_under_other_terms():
    reader, line = EmbeddedReader(), LineText(1, "hotel", 1, "Hotel laundry")
    assert read(reader, line).true_category != "laundry"
    assert read(reader, line, [*TREE.values()]).true_category == "laundry"


def test_lines_read_together_are_read_as_they_are_alone():
    descriptions = ["", "Taxi to the hotel", "", "Dinner for 4", "Taxi to the hotel", "?"]
    lines = [LineText(number, "meals", 1, text) for number, text in enumerate(descriptions)]
    reader = EmbeddedReader()
    alone = {line.line: read(reader, line) for line in lines}
    assert EmbeddedReader().read(lines, NINE).readings == alone


def test_readings_are_forgotten_when_there_are_too_many():
    recent = memory.RecentReadings()
    for key in range(memory.MOST_READINGS + 1):
        recent.keep(key, READING)
    assert (recent.get(0), recent.get(memory.MOST_READINGS)) == (None, READING)


def test_readings_are_forgotten_when_they_are_old(monkeypatch):
    recent = memory.RecentReadings()
    recent.keep("line", READING)
    later = memory.monotonic() + memory.LONGEST_SECONDS + 1
    monkeypatch.setattr(memory, "monotonic", lambda: later)
    assert recent.get("line") is None
