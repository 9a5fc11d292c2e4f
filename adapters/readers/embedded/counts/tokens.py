"""Respell a description so that rules need to know only one way of writing each thing.

"Twenty-one NTS" and "21nts" both become " 21 nights ". Tokens are lower case with one space on
either side. Whatever has digits but cannot be a count or a date (a price, a time, a reference)
becomes "_".
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Self

from adapters.readers.embedded.counts.spelling import NUMBERS, SPELLINGS, TENS

# Sizes of print in inches or feet, which would otherwise be read as products.
_BY = r"\ ?[x×]\ ?"
_SIDE = r"\d\d?(?:\.\d+)?"
_STOCK_SIZES = r"4x[689]|5x7|6x9|6x11|9x12|11x17|12x18|18x24".replace("x", _BY)
_SIZE = rf"""
      {_SIDE}(?:["'”’]|in|ft){_BY}{_SIDE}(?:["'”’]|in\b|ft\b)?
    | \d\.2?5{_BY}(?:\d\.5|11|14)(?![\d.])
    | \d\d?{_BY}[1-4]?\d(?=\ (?:[a-z]+\ )?(?:sign|banner|card|postcard|poster|magnet))
    | (?<=signs\ )\d\d?[x×]\d\d?\b
    | (?:{_STOCK_SIZES})(?!\w|\ ?(?:n[ti]|days|pax|p[ep]|trips|cop|sets))
"""
_TOKEN = re.compile(
    rf"""
    (?!\ )(?:  # Spares each space a trial of every kind of token.
      (?P<plain>(?!{"|".join(TENS)}|half|one|check|round|same|next|no.?show|x\d)[a-z]++(?![\w'’/-]))
    | (?P<compound>
          (?:{"|".join(TENS)})[ -](?:one|two|three|four|five|six|seven|eight|nine)
        | half[ -](?:a[ -])?dozen | one[ -]ways? | one[ -](?:to|on)[ -]one | one[ -]off
        | check(?:ed|ing)?[ -]?(?:in|out) | round[ -]?trips? | no[ -]?show(?:s|ed)?
        | (?:same|next)[ -]day | (?:person|man|people)-days? | r/t | o/w | c/[io] | w/[ce]
      )\b
    | (?P<date>\d{{4}}-\d\d-\d\d | \d\d?/\d\d?(?:/\d{{2,4}})? | \d\d?[.-]\d\d?[.-](?:20)?2\d)(?!\d)
    | (?P<size>{_SIZE})
    | (?P<thousands>\d\d?(?:\.\d)?k\b(?=\ [a-z]))
    | (?P<ordinal>\d\d?)(?:st|nd|rd|th)\b
    | (?P<noise>[$£€₹\#]\ ?\d[\d,.]*+(?<![,.]) | [$£€₹\#]\d++ | \d++(?:[.:]\d++)++\w*+ | \d++%)
    | (?P<number>\d{{1,3}},\d{{3}} | [1-9]\d{{0,4}} | 0\d?)
      (?=\b | x(?![a-z]) | (?:ni?g?h?te?s?|n|days|d|pax|ppl|pkgs?|pcs|rms?|rooms|trips|copies
              |ct|hrs?|pp|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:\b|x?\d))
    | (?P<times>x(?=\d{{1,4}}(?:\b|[a-z]{{2}})) | × | (?<=[\d\s])\*(?=\ ?\d))
    | (?P<word>(?<=\d)[a-z]++ | [^\W\d_]{{3,}}?(?=x\d\d?\b) | [^\W\d_]++(?:['’][a-z]++)?(?!\w))
    | (?P<reference>\w++(?:-\d++)*+)
    | (?P<mark>(?<=\w)[-–](?=\w) | ->|[-–—→>,;:.+&=()/@\n])
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SEPARATORS = str.maketrans("", "", " -,")


def phrase(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that matches whole tokens only."""
    return re.compile(f" (?:{pattern})(?= )")


def any_of(words: str) -> str:
    """Turn a list of patterns into a choice. An underscore stands for a space within one."""
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + ")"


@dataclass(frozen=True, slots=True)
class RespeltTokens:
    """A respelt description, and the way back from it to the original."""

    text: str
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, description: str) -> Self:
        words: list[str] = []
        spans: list[tuple[int, int]] = []
        for match in _TOKEN.finditer(description):
            word = _respell(match[0], match.lastgroup)
            start, end = match.span()
            if word in ("-", ".") and words and _joins(words[-1], word, description[end : end + 1]):
                continue
            if scale := _SCALES.get(word):
                word = str(scale)
                if words and words[-1].isdecimal() and len(words[-1]) <= 2:
                    word = str(scale * int(words.pop()))
                    start = spans.pop()[0]
            elif word.isdecimal() and len(word) <= 2 and _follows_hundreds(words, match):
                del words[-1], spans[-1]
                word = str(int(words.pop()) + int(word))
                start = spans.pop()[0]
            words.append(word)
            spans.append((start, end))
        return cls(f" {' '.join(words)} ", spans)

    def source(self, start: int, end: int) -> tuple[int, int]:
        """Find a stretch of `text`, which may begin with a space, in the description."""
        offsets = [space.end() for space in re.finditer(" ", self.text[:-1])]
        first = max(bisect_right(offsets, start + 1) - 1, 0)
        last = max(bisect_right(offsets, end - 1) - 1, first)
        return self.spans[first][0], self.spans[last][1]


@lru_cache(maxsize=8192)
def _respell(token: str, kind: str | None) -> str:
    word = token.lower()
    match kind:
        case "compound":
            word = word.translate(_SEPARATORS)
        case "number":
            return str(int(word.replace(",", "")))
        case "size":
            return "paper"
        case "thousands":
            return str(int(Decimal(word[:-1]) * 1000))
        case "ordinal":
            return f"{int(token[:-2])}th"
        case "noise" | "reference":
            return "paper" if word in _PAPER_SIZES else "_"
        case "word":
            word = word.replace("’", "'")
    return NUMBERS.get(word) or SPELLINGS.get(word, word)


def _follows_hundreds(words: list[str], match: re.Match[str]) -> bool:
    """Tell the "fifty" of "two hundred and fifty"."""
    after_hundreds = len(words) > 1 and words[-1] == "and" and _HUNDREDS.fullmatch(words[-2])
    return bool(after_hundreds) and not match[0].isdecimal()


def _joins(before: str, word: str, after: str) -> bool:
    """Tell a mark with no meaning: the hyphen of "two-night", the stop of "Mar. 3"."""
    if word == "-":
        return after.isalpha() and (before.isdecimal() or before in _PREFIXES)
    return word == "." and (before in _ABBREVIATED or (len(before) == 1 and before.isalpha()))


_HUNDREDS = re.compile("[1-9]00")
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000}
_PAPER_SIZES = frozenset({"a0", "a1", "a2", "a3", "a4", "a5"})
_PREFIXES = frozenset({"co", "in", "non", "re", "pre", "ex", "e", "mid", "room"})
_ABBREVIATED = frozenset(
    {"no", "ref", "including", "arrived", "departed", "qty", "mr", "mrs", "ms", "dr", "st", "inv"}
    | {"jan", "feb", "mar", "apr", "aug", "sep", "oct", "nov", "dec", "approx", "conf"}
)
