"""One payload to one claim."""

from adapters.formats.encoding import decode
from adapters.formats.limits import Limits
from adapters.formats.text import parse_text_claim
from adapters.parsing.json_spans import CLAIM_TABLES, cite_rows
from adapters.parsing.strict_json import load_json, looks_like_json
from policy.claims.claim import Claim
from policy.errors import CheckError, ErrorCode
from policy.fields import validated


def parse_claim(payload: bytes, limits: Limits) -> Claim:
    """Read a JSON or text-layout claim. Raises only `CheckError`, whatever the bytes."""
    limits.enforce("max_claim_bytes", len(payload))
    text = decode(payload)
    parse = _parse_json_claim if looks_like_json(text) else parse_text_claim
    return parse(text, limits)


def _parse_json_claim(text: str, limits: Limits) -> Claim:
    data = load_json(text)
    if not isinstance(data, dict):
        raise CheckError(ErrorCode.INVALID_CLAIM, "expected one claim, not a list")
    if isinstance(lines := data.get("lines"), list):
        limits.enforce("max_lines", len(lines), path="lines")
        for index, line in enumerate(lines):
            if isinstance(line, dict) and isinstance(words := line.get("description"), str):
                path = f"lines[{index}].description"
                limits.enforce("max_description_chars", len(words), path=path)
    cite_rows(data, text, text.index("{"), CLAIM_TABLES)
    return validated(Claim, data, ErrorCode.INVALID_CLAIM)
