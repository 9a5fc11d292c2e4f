"""Telling a vendor's JSON from a native claim, and citing its rows."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from adapters.formats.encoding import file_text
from adapters.formats.source import InputFile, ReadOptions
from adapters.formats.vendors.conversion import VendorImport, opening
from adapters.parsing.json_spans import items, next_token, value_end
from adapters.parsing.strict_json import load_json
from policy.errors import CheckError, ErrorCode
from policy.fields import Model, Source, validated

_FIRST_OBJECT = re.compile(r"\s*(?:\[\s*)?\{")
_NATIVE_KEYS = frozenset({"claim_id", "lines"})


def vendor_keys(file: InputFile, *, hints: tuple[str, ...]) -> set[str]:
    """The first object's own keys, or none if it is a native claim.

    The whole object is scanned only if one of `hints` is quoted near the start of the file.
    """
    start = opening(file)
    if not _FIRST_OBJECT.match(start) or not any(f'"{hint}"' in start for hint in hints):
        return set()
    try:
        text = file_text(file, ReadOptions())
    except CheckError:
        text = file.content.decode("latin-1")
    keys = set()
    # A file that breaks off is still the vendor's, and reading it says where it breaks.
    with suppress(ValueError, IndexError, RecursionError):
        for key, _ in members(text, text.index("{")):
            keys.add(key)
    return set() if keys & _NATIVE_KEYS else keys


def members(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Each key of the object that opens at `start`, and where its value starts."""
    position = next_token(text, start + 1)
    while text[position] == '"':
        end = value_end(text, position)
        key = json.loads(text[position:end])
        position = next_token(text, end)
        yield key, position
        position = next_token(text, value_end(text, position))


def load(conversion: VendorImport) -> tuple[str, Any]:
    text = file_text(conversion.file, conversion.options)
    try:
        return text, load_json(text)
    except CheckError as error:
        raise conversion.unreadable(error.path, error.message) from None


def sources(text: str, start: int, at: str) -> Iterator[Source]:
    """A citation for each item of the list that opens at `start`."""
    for index, (begin, end) in enumerate(items(text, start)):
        yield Source(place=f"{at}[{index}]", text=text[begin:end])


def essential(model: type[Model], data: object, place: str, conversion: VendorImport) -> Model:
    """Read the keys without which a row cannot be laid to a claim."""
    try:
        return validated(model, data, ErrorCode.MALFORMED, at=place)
    except CheckError as error:
        raise conversion.unreadable(error.path, error.message) from None
