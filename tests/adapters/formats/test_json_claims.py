import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats import Limits, identify, parse_claim
from policy.errors import CheckError
from tests.support.checking import check, refusal
from tests.support.claims import claim, line, payload, terms
from tests.support.text_layout import as_text

LIMITS = Limits()
GOOD = payload(claim())

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def with_raw(key, value):
    """A claim in which one key of the line or the claim holds this JSON text."""
    marked = claim("EX-1", line(**{key: "@"})) if key in line() else claim(**{key: "@"})
    return payload(marked).replace(b'"@"', value.encode())


def test_a_line_is_cited_exactly_as_it_stands():
    row = '{ "amount" :280.10,\n\t"date":"2026-02-10", "description": "caf\\u00e9 ]}, \\"é\\"" }'
    text = '{"metadata": {"lines": [1]}, "claim_id": 7, "lines" : [\n' + f"{row} ,{row}\n]}}"
    parsed = parse_claim(text.encode(), LIMITS)
    assert [(each.source.place, each.source.text) for each in parsed.lines] == [
        ("lines[0]", row),
        ("lines[1]", row),
    ]
    assert (parsed.claim_id, str(parsed.lines[0].amount)) == ("7", "280.10")


def test_a_given_source_is_kept():
    source = {"place": "March.csv:4", "text": "a,b"}
    [row] = check(claim("EX-1", line(receipt=False, source=source))).lines
    assert (row.source, row.citation) == ("March.csv:4", "a,b")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_understood(encoding):
    assert parse_claim(GOOD.decode().encode(encoding), LIMITS) == parse_claim(GOOD, LIMITS)


def test_unknown_keys_warn_and_metadata_is_echoed():
    metadata = {"rate": 1.5, "tags": ["😀", None]}
    result = check(claim("EX-1", line(reciept=True), colour="red", metadata=metadata))
    assert result.metadata == metadata
    assert result.warnings == (
        "Unknown key 'colour' on the claim was ignored.",
        "Unknown key 'reciept' on line 1 was ignored.",
    )


BAD = {
    "empty": (b" ", "malformed", "", "empty"),
    "prose": (b"hello", "malformed", "", "expected a JSON object"),
    "cut short": (b'{"claim_id":\n"A",', "malformed", "line 2, column 5", "not valid JSON"),
    "not UTF-8": (b'{\n"claim_id": "\xe9"}', "malformed", "line 2", "0xe9"),
    "a list": (b"[]", "invalid-claim", "", "not a list"),
    "very deep": (b"[" * 100_000, "malformed", "", "nested"),
    "deep": (with_raw("metadata", '{"a":' * 300 + "1" + "}" * 300), "malformed", "", "nested"),
    "NaN": (with_raw("amount", "NaN"), "malformed", "", "NaN"),
    "long integer": (with_raw("amount", "9" * 5000), "malformed", "", "digits"),
    "long exponent": (with_raw("amount", "1e" + "9" * 30), "malformed", "", "digits"),
    "repeated key": (with_raw("amount", '1, "amount": 2'), "malformed", "", "'amount'"),
    "surrogate": (with_raw("description", '"\\ud800"'), "malformed", "", "half"),
    "vast": (with_raw("amount", "1e15"), "invalid-claim", "lines[0].amount", "range"),
    "comma": (with_raw("amount", '"12,50"'), "invalid-claim", "lines[0].amount", "plain number"),
    "fraction": (with_raw("amount", "1.005"), "invalid-claim", "lines[0].amount", "minor unit"),
    "true amount": (with_raw("amount", "true"), "invalid-claim", "lines[0].amount", "plain"),
    "half a unit": (with_raw("units", "1.5"), "invalid-claim", "lines[0].units", "whole"),
    "tiny units": (with_raw("units", "1e-999999999"), "invalid-claim", "lines[0].units", "whole"),
    "date": (with_raw("date", '"01/02/2026"'), "invalid-claim", "lines[0].date", "YYYY-MM-DD"),
    "no such day": (with_raw("date", '"2026-02-30"'), "invalid-claim", "lines[0].date", "calendar"),
    "receipt": (with_raw("receipt", '"lost"'), "invalid-claim", "lines[0].receipt", "true or"),
    "no lines": (claim(lines=[]), "invalid-claim", "lines", "at least one"),
    "same number": (claim("A", line(line=2), line()), "invalid-claim", "lines", "more than once"),
    "blank id": (claim(" "), "invalid-claim", "claim_id", "blank"),
    "currency": (claim(currency="EUR"), "currency-mismatch", "currency", "EUR"),
    "terms key": (claim(engagement=terms(cap=1)), "invalid-terms", "engagement.cap", "unknown key"),
    "misnamed firm cap": (
        claim(engagement=terms(firm_policy=[{"category": "Lodging", "cap": 1}])),
        *("invalid-terms", "engagement", "write hotel"),
    ),
}


@pytest.mark.parametrize(("bad", "code", "path", "cause"), BAD.values(), ids=BAD)
def test_bad_input_names_the_place_and_the_cause(bad, code, path, cause):
    error = refusal(bad)
    assert (error.code, error.path) == (code, path)
    assert cause in error.message


def test_a_bad_line_is_not_also_reported_as_missing():
    assert refusal(with_raw("units", '"x"')).message == "expected a whole number"


@pytest.mark.parametrize("write", [payload, lambda each: as_text(each).encode()])
@pytest.mark.parametrize("name", ["max_claim_bytes", "max_lines", "max_description_chars"])
def test_each_limit_admits_its_value_and_refuses_more_by_name(write, name):
    written = write(claim("EX-1", line(description="x" * 50), line()))
    size = {"max_claim_bytes": len(written), "max_lines": 2, "max_description_chars": 50}[name]
    assert len(parse_claim(written, Limits(**{name: size})).lines) == 2
    with pytest.raises(CheckError, match=f"EXPENSECHECK_{name.upper()}") as raised:
        parse_claim(written, Limits(**{name: size - 1}))
    assert raised.value.code == "too-large"


def survives(damaged):
    """Only a CheckError may be raised, and a claim that is checked was identified."""
    identity = identify(damaged, LIMITS)
    with suppress(CheckError):
        result = check(damaged)
        assert json.loads(result.model_dump_json())["claim_id"] == identity.claim_id


@seeded
@given(st.sampled_from([GOOD, as_text(claim()).encode()]), st.data())
def test_damage_gives_a_result_or_a_check_error(good, data):
    start = data.draw(st.integers(0, len(good)))
    end = start + data.draw(st.integers(0, 40))
    insert = data.draw(
        st.binary(max_size=3) | st.text('\n "[]{}-$.,:19e', max_size=4).map(str.encode)
    )
    survives(good[:start] + insert + good[end:])


@seeded
@given(
    st.sampled_from([*line(), *claim(), "metadata", "source_version", "stated_total", "notes"]),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
        max_leaves=3,
    ),
)
def test_any_value_in_any_field_gives_a_result_or_a_check_error(key, value):
    submitted = claim("EX-1", line(**{key: value})) if key in line() else claim() | {key: value}
    survives(payload(submitted))
