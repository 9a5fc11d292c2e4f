"""The numbers and bullets that open paragraphs, and the whole section numbers that they make."""

import re
from typing import NamedTuple

_MARKER = re.compile(
    r"""(?:
      (?P<bullet>[•◦▪▫■□●○‣\u2043·∙➢►✓\uf000-\uf8ff]\ ?|[-–—*+]\ |o\ (?=[A-Z]))
    | (?P<part>(?i:schedule|exhibit|annex(?:ure)?|appendix|attachment|part)
        \ (?:\d{1,2}|[A-Z]|[IVX]+))
        (?!\.\d)(?:$|\ ?[.:–—]\ ?|\ -\ |\ (?=[A-Z]))
    | (?:(?i:section|article|clause)\ |§\ ?)(?P<named>\d+(?:\.\d+)*|[IVX]+)
        (?:$|[.:]\ |[.:]$|\ [-–—]\ |\ (?=[A-Z]))
    | (?P<bracketed>\((?:\d{1,2}|[a-zA-Z]|[ivx]{2,5}|aa|bb|cc)\)|(?:\d{1,2}|[a-zA-Z]|[ivx]{2,5})\))
        (?:\ |$|(?=[A-Z(]))
    | (?P<decimal>(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+|[A-Z]\d{1,2}(?:\.\d{1,2})*)
        (?:\.?$|\.\ |\ (?![A-Z]{3}\ (?:per|a)\b)(?=[A-Z("“]))
    | (?P<dotted>\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})\.(?:\ |$|(?=[A-Z][a-z]))
    )""",
    re.VERBOSE,
)
NAMED = frozenset({"part", "named"})
"""The styles that spell out what they number, as "Schedule 2" and "Article IV" do."""
_BARE_NUMBER = re.compile(
    r"(\d{1,2}) (?!(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w* \d|"
    r"[A-Z]{3} [a-z])(?=[A-Z])"
)
_ROMAN = re.compile(r"[ivx]+", re.IGNORECASE)


class Marker(NamedTuple):
    style: str
    label: str
    length: int
    """Of what is printed, with the space after it."""


def marker_of(text: str, *, may_be_bare: bool = False) -> Marker | None:
    """A bare number has no stop or bracket, as in "7 Expenses"."""
    if match := _MARKER.match(text):
        style = str(match.lastgroup)
        return Marker(style, match[style].strip("() "), match.end())
    if may_be_bare and (match := _BARE_NUMBER.match(text)):
        return Marker("dotted", match[1], match.end())
    return None


def is_marker(text: str) -> bool:
    """Whether it is a number or a bullet and nothing more."""
    marker = marker_of(f"{text} A")
    return marker is not None and marker.length >= len(text) and marker.style not in NAMED


class _Level(NamedTuple):
    series: str
    label: str


class SectionNumbers:
    """Follows a document's numbering, so that "(b)" under "7." is known as "7(b)"."""

    def __init__(self) -> None:
        self._open: list[_Level] = []
        self._last_number = ""

    @property
    def depth(self) -> int:
        return len(self._open)

    @property
    def current(self) -> str | None:
        whole = ""
        for series, label in self._open:
            if series == "decimal" or not whole:
                whole = f"({label})" if series.startswith("bracketed") else label
            elif series.startswith("bracketed") or label.islower():
                whole += f"({label})"
            elif whole == self._open[0].label and self._open[0].series == "part":
                whole = label
            else:
                whole += f".{label}"
        return whole or None

    def close(self, depth: int) -> None:
        del self._open[depth:]

    def enter(self, marker: Marker, *, below: int = 0, following: Marker | None = None) -> None:
        """The first `below` levels stay open if the marker starts a new list."""
        level = _Level(self._series(marker, following), marker.label)
        if level.series == "part":
            self.close(0)
        elif level.series == "decimal":
            self._open = [x for x in self._open if self._holds(x, level.label)]
        else:
            same = [i for i, x in enumerate(self._open) if x.series == level.series]
            if level.label == "1":
                same = [i for i in same if i >= below]
            fitting = [i for i in same if _follows(self._open[i].label, level.label)]
            if same:
                self.close((fitting or same)[-1])
            elif level.series == "dotted 1" and level.label != "1":
                self._open = [x for x in self._open if x.series == "part"]
        self._open.append(level)
        if level.series == "dotted 1":
            self._last_number = level.label

    def expects(self, label: str) -> bool:
        """Whether it is the first number, or the one after the last."""
        return label == "1" or _follows(self._last_number, label)

    @staticmethod
    def _holds(outer: _Level, number: str) -> bool:
        is_above = outer.series in {"part", "named 1", "named I"}
        return is_above or (
            number != outer.label and number.startswith(outer.label.removesuffix(".0") + ".")
        )

    def _series(self, marker: Marker, following: Marker | None) -> str:
        style, label = marker.style, marker.label
        if style == "part":
            return style
        if style == "decimal" or "." in label:
            return "decimal"
        if label.isdigit():
            return f"{style} 1"
        letters, romans = (f"{style} {x}" for x in ("ai" if label.islower() else "AI"))
        # "(i)" after "(h)" is a letter, unless "(ii)" is next.
        if following and following.label == label * 2 and label in "iI":
            return romans
        is_next = any(x.series == letters and _follows(x.label, label) for x in self._open)
        return romans if _ROMAN.fullmatch(label) and not is_next else letters


def _follows(before: str, label: str) -> bool:
    if before.isdigit() and label.isdigit():
        return int(label) == int(before) + 1
    return len(before) == len(label) == 1 and ord(label) == ord(before) + 1
