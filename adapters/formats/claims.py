"""One payload to one claim."""

from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from pydantic import ValidationError

from adapters.formats.encoding import decode
from adapters.formats.limits import Limits
from adapters.formats.parsed import PARSED
from adapters.formats.text import parse_text_claim
from adapters.parsing.json_spans import CLAIM_TABLES, TERMS_TABLES, cite_rows, members, value_end
from adapters.parsing.strict_json import load_json, looks_like_json
from policy.claims.claim import Claim
from policy.errors import CheckError, ErrorCode
from policy.fields import validated
from policy.terms.engagement import Engagement

_MOST_CHARACTERS_OF_TERMS_KEPT = 1_000_000
_LEAST_WEIGHT = 1_000
"""Terms written in fewer characters take about as much memory: some 30 kB."""


def parse_claim(payload: bytes, limits: Limits) -> Claim:
    """Read a JSON or text-layout claim. Raises only `CheckError`, whatever the bytes."""
    limits.enforce("max_claim_bytes", len(payload))
    if claim := PARSED.take(payload, limits):
        return claim
    text = decode(payload)
    if looks_like_json(text):
        return claim_from_json(load_json(text), text, limits)
    return parse_text_claim(text, limits)


def claim_from_json(data: Any, text: str, limits: Limits) -> Claim:
    """`data` is what `text` decodes to. Its rows are given their sources."""
    if not isinstance(data, dict):
        raise CheckError(ErrorCode.INVALID_CLAIM, "expected one claim, not a list")
    if isinstance(lines := data.get("lines"), list):
        limits.enforce("max_lines", len(lines), path="lines")
        for index, line in enumerate(lines):
            if isinstance(line, dict) and isinstance(words := line.get("description"), str):
                path = f"lines[{index}].description"
                limits.enforce("max_description_chars", len(words), path=path)
    opening = text.index("{")
    terms = _inline_terms(text, opening) if isinstance(data.get("engagement"), dict) else None
    if terms is None:
        cite_rows(data, text, opening, CLAIM_TABLES)
        return validated(Claim, data, ErrorCode.INVALID_CLAIM)
    cite_rows(data, text, opening, {"lines": None})
    # Given the terms, pydantic would test their coherence again.
    claim = validated(Claim, data | {"engagement": None}, ErrorCode.INVALID_CLAIM)
    return claim.model_copy(update={"engagement": terms})


def _inline_terms(text: str, opening: int) -> Engagement | None:
    """None if they are invalid: their faults are reported with those of the rest of the claim."""
    start = next(start for key, start in members(text, opening) if key == "engagement")
    try:
        return _compiled(text[start : value_end(text, start)])[0]
    except ValidationError:
        return None


@cached(LRUCache(_MOST_CHARACTERS_OF_TERMS_KEPT, getsizeof=lambda kept: kept[1]), lock=Lock())
def _compiled(written: str) -> tuple[Engagement, int]:
    """Kept by their exact text, because rows are cited as written. With their weight."""
    data = load_json(written)
    cite_rows(data, written, 0, TERMS_TABLES, "engagement.")
    return Engagement.model_validate(data), max(len(written), _LEAST_WEIGHT)
