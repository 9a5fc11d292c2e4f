"""What the words beside an amount say that it is."""

import re
import tomllib
import unicodedata
from enum import StrEnum, auto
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
_MISREAD_TOTAL = re.compile(
    r"(?:t[o0]ta[l1i|]|(?<![a-z])(?:[1i7f]?otal|t[a-z]tal|to[fil1r]al|tot[eo]l))(?![a-df-z])"
)
_COUNT = re.compile(r"\d+ ?(?:items?|arti\w+|nights?|days?|guests?|tickets?|passengers?)")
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
    text = _BRACKETED_INCLUSION.sub(" incl tax ", _COUNT.sub(" ", text))
    text = " ".join(re.findall(r"[^\W\d_]+", text))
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
