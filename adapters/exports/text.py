"""Users' text in a cell: control characters are shown, and formulas are not run."""

import re

# What XML or UTF-8 cannot hold, and marks that reorder text. Tabs and line feeds are kept.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_FORMULA_START = re.compile(r"\t|\s*[=+\-@]")


def visible(text: str) -> str:
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def looks_like_formula(text: str) -> bool:
    return _FORMULA_START.match(text) is not None


def never_a_formula(text: str) -> str:
    """For a file whose cells have no type."""
    shown = visible(text)
    return f"'{shown}" if looks_like_formula(shown) else shown
