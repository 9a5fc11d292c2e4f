import json

import pytest

from adapters.formats import Identity, Limits, identify
from tests.support.claims import claim, line, payload
from tests.support.text_layout import as_text


def identity(content, limits=Limits()):
    return identify(content.encode() if isinstance(content, str) else payload(content), limits)


def test_an_invalid_claim_is_still_identified():
    found = identity(claim(" EX-1 ", lines=[], source_version=3, metadata={"a": 0.5}))
    assert found == Identity("EX-1", found.digest, 3, "ENG-77", "Example Retail", {"a": 0.5})


@pytest.mark.parametrize(
    ("given", "expected"),
    [(7, "7"), ("x" * 200, "x" * 200), ("x" * 201, None), (" ", None), (True, None), (1.5, None)],
)
def test_ids_are_normalised_as_in_a_claim(given, expected):
    assert identity(claim(given)).claim_id == expected


def test_the_digest_ignores_key_order_and_spacing_but_not_content():
    digest = identity(claim()).digest
    assert identity(json.dumps(claim(), indent=2, sort_keys=True)).digest == digest
    assert identity(claim("EX-1", line(amount="260.01"))).digest != digest


def test_text_spacing_is_ignored_unless_it_may_be_the_fault():
    text = as_text(claim())
    assert identity(text.replace("\n", " \r\n")).digest == identity(text).digest
    broken = text.replace("  Hotel in", "\nHotel in")
    assert identity(broken).claim_id == "EX-1"
    assert identity(broken).digest != identity(text).digest


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{ "claim_id": "EX-1", "lines": [', "EX-1"),
        ('{"claim_id": 12, ', "12"),
        ('{"claim_id": 12', None),
        ('{"claim_id": "\\ud800", ', None),
        ('{"metadata": {"claim_id": "EX-2"}, "claim_id": "EX-1", ', None),
        ("", None),
    ],
)
def test_malformed_json_is_named_only_by_its_first_key(content, expected):
    assert identity(content).claim_id == expected


@pytest.mark.parametrize("content", [claim(), as_text(claim())], ids=["json", "text"])
def test_an_oversized_claim_is_named_from_its_opening(content):
    assert identity(content, Limits(max_claim_bytes=10)).claim_id == "EX-1"
