"""Comparing names and codes, and counting things in a sentence."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_MOST_NAMED = 8


def folded(text: str) -> str:
    """Equal for texts that differ only in letter case or in how their accents are encoded."""
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=4096)
def normalise(code: str) -> str:
    """One spelling for a code: "Ground Transport" is "ground-transport"."""
    return re.sub(r"[\W_]+", "-", folded(code)).strip("-")


def plain_name(name: str | None) -> str:
    """One spelling for a name: "Harbor & Pine, Inc." is "harbor-and-pine-inc"."""
    return normalise(name.replace("&", " and ")) or name if name else ""


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} people" if noun == "person" else f"{number:,} {noun}s"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """Such as "a, b and c". The end of a long list is counted."""
    named = list(items)
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED:] = [f"{len(named) - _MOST_NAMED} more"]
    return f" {conjunction} ".join(filter(None, (", ".join(named[:-1]), *named[-1:])))


def line_numbers(numbers: Iterable[int]) -> str:
    named = [str(number) for number in numbers]
    return f"{'line' if len(named) == 1 else 'lines'} {listed(named)}"
