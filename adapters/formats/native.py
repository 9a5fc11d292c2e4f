"""Files of this project's own claims: JSON, JSON Lines or the text layout."""

import io
import re
from collections.abc import Iterator

from adapters.formats.encoding import as_bytes, encoding_of
from adapters.formats.limits import Limits
from adapters.formats.source import Document, Format, InputFile, ReadOptions
from adapters.formats.text import split_claims
from adapters.parsing.json_spans import next_token, value_end
from adapters.parsing.strict_json import looks_like_json
from policy.errors import CheckError, ErrorCode

_OPENING_BYTES = 65_536
_TWO_JSON_LINES = re.compile(r"\s*\{.*\}\s*\n\{")
_NEXT_OBJECT = re.compile(r"\}\s*\{")
_TEXT_HEADING = re.compile(r"(?:^|\r)[ \t]*CLAIM[ \t]+HEADER\b", re.IGNORECASE | re.MULTILINE)


def _opening(file: InputFile) -> str:
    return file.content[:_OPENING_BYTES].decode(encoding_of(file.content), errors="replace")


def _is_native(file: InputFile) -> bool:
    opening = _opening(file)
    if file.name.lower().endswith((".json", ".jsonl", ".ndjson")) and not opening.startswith("PK"):
        return True
    return not opening.strip() or looks_like_json(opening) or bool(_TEXT_HEADING.search(opening))


def _read(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    # A byte that is not text is carried along, so that it fails only the claim that holds it.
    encoding = options.encoding or encoding_of(file.content)
    text = io.TextIOWrapper(io.BytesIO(file.content), encoding, "surrogateescape", newline="")
    try:
        if file.name.lower().endswith((".jsonl", ".ndjson")) or _TWO_JSON_LINES.match(
            _opening(file)
        ):
            for number, line in enumerate(text, start=1):
                if line.strip():
                    yield Document(f"{file.name}:{number}", as_bytes(line.rstrip("\r\n")))
        else:
            yield from _claims_in(text.read(), file.name, options.limits)
    except UnicodeError:
        message = f"the file cannot be read: it is not valid {encoding.upper()}"
        raise CheckError(ErrorCode.MALFORMED, message) from None


def _claims_in(text: str, name: str, limits: Limits) -> Iterator[Document]:
    if not text.strip():
        return
    # A lone claim that is too large will be refused, so finding its end would only waste seconds.
    if len(text) > limits.max_claim_bytes and _is_one_object(text):
        yield Document(name, as_bytes(text))
        return
    extents = list(_json_extents(text) if looks_like_json(text) else split_claims(text))
    if len(extents) == 1 and not text.lstrip().startswith("["):
        yield Document(name, as_bytes(text))
        return
    number, counted_to = 1, 0
    for start, end in extents:
        number += text.count("\n", counted_to, start)
        counted_to = start
        yield Document(f"{name}:{number}", as_bytes(text[start:end]))


def _is_one_object(text: str) -> bool:
    return text.startswith("{", next_token(text, 0)) and not _NEXT_OBJECT.search(text)


def _json_extents(text: str) -> Iterator[tuple[int, int]]:
    """One claim, a list of them, or several in a row. From a syntax error on, the rest is one."""
    start = next_token(text, 0)
    in_list = text[start] == "["
    if in_list:
        start = next_token(text, start + 1)
    while start < len(text):
        if in_list and text[start] == "]":
            in_list, end = False, start + 1
        else:
            try:
                end = value_end(text, start)
            except (ValueError, RecursionError):
                break
            yield start, end
        start = next_token(text, end)
    # A list that never closes may have lost claims, so even an empty rest has to fail.
    if start < len(text) or in_list:
        yield start, len(text)


FORMAT = Format("expensecheck", _is_native, _read)
