"""Which lines reach the hosted model."""

import pytest

from adapters.readers.cascade import CascadeReader
from adapters.readers.embedded import EmbeddedReader
from evals.provider import lines_of, reading, readings
from policy.claims.reading import LineText, Usage
from policy.errors import NotYetError
from policy.terms.categories import STANDARD, Category
from tests.support.claims import claim, line, payload
from tests.support.hosted import Rig
from worker.settings import Settings
from worker.wiring import build_pipeline

PLAIN = line(description="Hotel room in Leeds, three nights")
VAGUE = line(description="As agreed")
TAXI = LineText(1, "ground-transport", 1, "Taxi to the airport")


@pytest.fixture(scope="module")
def embedded():
    return EmbeddedReader()


def check(provider, *lines, **settings):
    settings = Settings(reader="openai", base_url=provider.base_url("openai"), **settings)
    return build_pipeline(settings).check(payload(claim("A", *lines)))


def test_only_unsure_lines_are_sent_and_each_line_names_its_reader(provider):
    provider.script(readings(reading(2, "meals", 1, "As agreed")))

    result = check(provider, PLAIN, VAGUE, cascade=True)

    assert [[each["line"] for each in lines_of(sent)] for sent in provider.requests] == [[2]]
    assert [(each.read_by, each.true_category, each.covered_units) for each in result.lines] == [
        ("embedded", "hotel", 3),
        ("openai", "meals", 1),
    ]
    assert result.provenance.reader == "embedded+openai"
    assert result.provenance.input_tokens == provider.served.input_tokens > 0


def test_it_is_off_unless_asked_for(provider):
    assert [each.read_by for each in check(provider, PLAIN).lines] == ["openai"]


def test_a_claim_of_sure_lines_needs_no_budget(provider):
    result = check(provider, PLAIN, cascade=True, max_calls_per_day=0)

    assert result.lines[0].covered_units == 3
    assert provider.requests == []
    with pytest.raises(NotYetError):
        check(provider, PLAIN, VAGUE, cascade=True, max_calls_per_day=0)


def test_a_line_that_the_hosted_model_leaves_out_falls_back_to_its_columns(provider):
    provider.script(readings(reading(2, "hotel", 1)))

    result = check(provider, PLAIN, VAGUE, VAGUE, cascade=True)

    assert [each.read_by for each in result.lines] == ["embedded", "openai", "columns"]


@pytest.mark.parametrize(
    ("category", "description"),
    [
        ("courier-print", "Hilton"),
        ("hotel", ""),
        (None, "As agreed"),
        ("hotel", "Hotel room in Leeds, several nights"),
        ("hotel", "Hotel room in Leeds, 3 Nächtigungen"),
        ("ground-transport", "Taxi to the airport and the same again"),
    ],
)
def test_a_doubt_or_an_unread_count_goes_to_the_hosted_model(
    embedded, provider, category, description
):
    cascade = CascadeReader(embedded, Rig("anthropic", provider).reader())

    cascade.read([LineText(1, category, 1, description)], list(STANDARD.values()))

    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    "own",
    [
        Category("airport-transfers", "to or from an airport", "journey"),
        Category("ground-transport", "rail only", "journey"),
    ],
)
def test_a_line_that_turns_on_the_terms_own_definitions_is_sent(embedded, provider, own):
    cascade = CascadeReader(embedded, Rig("openai", provider).reader())
    assert cascade.read([TAXI], list(STANDARD.values())).usage == Usage()

    read = cascade.read([TAXI], list((STANDARD | {own.name: own}).values()))

    assert read.readings[1].read_by == "openai"
