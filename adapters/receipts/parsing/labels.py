"""What the words beside an amount say that it is."""

import re
import tomllib
import unicodedata
from difflib import get_close_matches
from enum import StrEnum, auto
from functools import lru_cache
from importlib.resources import files

from adapters.parsing.currencies import RECEIPT_CURRENCY


class LabelKind(StrEnum):
    ASIDE = auto()
    """A figure that takes no part in the bill: savings, points, a suggested tip."""
    CHANGE = auto()
    CASH = auto()
    SUBTOTAL = auto()
    TAX = auto()
    TIP = auto()
    DISCOUNT = auto()
    PREPAID = auto()
    FEE = auto()
    GRAND_TOTAL = auto()
    TOTAL = auto()
    DUE = auto()
    PAID = auto()
    CARD = auto()
    """A means of payment, or merely a word for one: "Visa", "SIM card"."""
    SUM = auto()
    """Perhaps the total, perhaps that of one part: "Food total", "Amount"."""
    OTHER = auto()


def _pattern(phrases: list[str]) -> re.Pattern[str]:
    # OCR loses spaces.
    either = "|".join(phrases).replace(" ", " ?")
    return re.compile(rf"(?<![a-z])(?:{either})(?![a-z])")


_VOCABULARY = tomllib.loads((files(__package__) / "labels.toml").read_text(encoding="utf-8"))
_RULES = [(LabelKind(rule["kind"]), _pattern(rule["phrases"])) for rule in _VOCABULARY["rule"]]
_INCLUSION = _pattern(_VOCABULARY["inclusions"])
_INCLUDED = _pattern(_VOCABULARY["included"])
_KEY_WORDS = _VOCABULARY["key_words"]
_MISREAD_TOTAL = re.compile(
    r"(?:t[o0]ta[l1i|]"
    r"|(?<![a-z])(?:[a-z17]?otal|tal|t[a-z]tal|to[fil1r7]al|tot[eo ]l|tota(?: l|t)?))(?![a-df-z])"
)
_RUN_TOGETHER = re.compile(
    r"(?<=total)(?=sales|amount|amt)|(?<=[a-z]{4})(?=(?:in|ex)clu[sd]i)|(?<=clusive)"
)
_COUNT = re.compile(r"\d+ ?(?:item(?:s|\(s\))?|arti\w+|nights?|days?|guests?|tickets?|passengers?)")
_BRACKETED_INCLUSION = re.compile(r"\([^)]*in[ck]l[^)]*\)")
_MARK = re.compile(RECEIPT_CURRENCY)
_WORD = re.compile(r"[^\W\d_]{2}")
_SPACED_OUT = re.compile(r"\b(?:[a-z] ){2,}[a-z]\b")


def folded(text: str) -> str:
    """In lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def without_marks(text: str) -> str:
    return _MARK.sub(" ", text)


def has_words(text: str) -> bool:
    return bool(_WORD.search(without_marks(text)))


def kind_of(label: str) -> LabelKind:
    text = _MISREAD_TOTAL.sub("total", folded(label).replace(".", ""))
    text = _RUN_TOGETHER.sub(" ", text)
    text = _BRACKETED_INCLUSION.sub(" incl tax ", _COUNT.sub(" ", text))
    text = " ".join(map(_respelt, re.findall(r"[^\W\d_]+", text)))
    text = _SPACED_OUT.sub(lambda match: match[0].replace(" ", ""), text)
    # "Total incl. VAT" is a total, and "Total VAT included" a tax.
    if (inclusion := _INCLUSION.search(text)) and inclusion.start():
        kind = _first_fit(text[: inclusion.start()].strip())
        if kind in (LabelKind.SUM, LabelKind.TOTAL):
            return LabelKind.GRAND_TOTAL
        if kind is not LabelKind.OTHER:
            return kind
    return _first_fit(text)


def is_included(label: str) -> bool:
    """Whether a tax or a fee is said to be in the price already."""
    return bool(_INCLUDED.search(folded(label)))


def _first_fit(text: str) -> LabelKind:
    return next((kind for kind, pattern in _RULES if pattern.search(text)), LabelKind.OTHER)


@lru_cache(maxsize=4096)
def _respelt(word: str) -> str:
    """A long word of a label is still known with one letter wrong, missing or added."""
    if len(word) < 5 or _first_fit(word) is not LabelKind.OTHER:
        return word
    alike = (x for x in _KEY_WORDS if abs(len(x) - len(word)) <= 1)
    return next(iter(get_close_matches(word, alike, n=1, cutoff=0.85)), word)
