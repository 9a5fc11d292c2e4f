"""Telling a vendor's JSON from a native claim, and citing its rows."""

import re
from collections.abc import Iterator
from contextlib import suppress

from adapters.formats.encoding import file_text
from adapters.formats.source import InputFile, ReadOptions
from adapters.formats.vendors.conversion import ascii_start
from adapters.parsing.json_spans import items, members
from policy.errors import CheckError
from policy.fields import Source

_FIRST_OBJECT = re.compile(r"\s*(?:\[\s*)?\{")
_NATIVE_KEYS = frozenset({"claim_id", "lines"})


def vendor_keys(file: InputFile, *, hints: tuple[str, ...]) -> set[str]:
    """The first object's own keys, or none if it is a native claim.

    The whole object is scanned only if one of `hints` is quoted near the start of the file.
    """
    start = ascii_start(file)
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


def sources(text: str, start: int, at: str) -> Iterator[Source]:
    """A citation for each item of the list that opens at `start`."""
    for index, (begin, end) in enumerate(items(text, start)):
        yield Source(place=f"{at}[{index}]", text=text[begin:end])
