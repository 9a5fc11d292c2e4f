"""The reference numbers at the top of a document, and what the words before each say it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from policy.letters.document import ClientDocument, Passage
from policy.text import normalise

NumberRole = Literal["contract", "reference", "uncertain", "matter", "project", "own"]
"""`reference` is a bare "Our ref". `own` is that of an amendment, a form or a supplier.

`uncertain` has no label, or one such as "Your ref" that may or may not mean the engagement.
"""

_OPENING_PASSAGES = 40
_LABEL_CHARS = 70
_NUMBER = re.compile(
    r"(?<![\w$£€.,/-])(?=[A-Z/._\u2010-\u2013-]{0,30}[0-9])[A-Z0-9]+(?:[/._\u2010-\u2013-][A-Z0-9]+)*(?![\w%]|,[0-9])"
)
_DATE_OR_SECTION = re.compile(
    r"(?:19|20)\d\d(?:[-/–]\d\d(?:\d\d)?|[-/.]\d\d?[-/.]\d\d?)?|\d\d?(?:[-/.]\d\d?){1,2}"
    r"|\d\d?[-/.]\d\d?[-/.]\d{4}|.{1,3}"
)
_YEAR_AND_SERIAL = re.compile(r"20\d\d[-/]\d\d")
_CALLED_A_NUMBER = re.compile(r"(?:\b(?:no|number)\b|#)\W*$", re.IGNORECASE)
_FILLER = r"(?:\W+(?:no|nr|number|id|code|ref|reference|is))*\W*$"
_LABELS: dict[NumberRole, str] = {
    "own": r"amendment|variation|addendum|modification|change(?: \w+)?(?<! to)|notice"
    r"|(?<!order )form|document|policy|version|supplier|vendor|invoice|company|vat|tax"
    r"|registration|executive order|box|suite|tel|phone|fax|exhibit|account",
    "uncertain": r"client|customer|purchase order|po|your|(?:prime|federal) (?:award|contract)",
    "matter": r"matter(?:\W+(?:project|file))?",
    "project": r"project|file|case|job",
    "contract": r"engagement(?: letter)?|contract|agreement|retention|retainer|authori[sz]ation"
    r"|order|sow|statement of work|call-off|appointment|assignment|instruction|amends"
    r"|order form|sub-?(?:award|contract|grant)|letter of engagement"
    r"|(?:amendment|variation|addendum)(?: \S+){0,2} to",
    "reference": r"ref|reference|re|subject",
}
_ROLES = {
    role: re.compile(rf"\b(?:{label}){_FILLER}", re.IGNORECASE) for role, label in _LABELS.items()
}
_LOOKS_LIKE_A_REFERENCE = re.compile(r"[A-Z]{2,}(?:\W[A-Z0-9]+)+")
_AND = re.compile(r"(?: \([^()]*\))?(?:,? (?:and|or|&) |[,;] )")
_NUMBERS_A_CHANGE = re.compile(r"(?:AM|AMD|AMDT|AMEND|VAR|VO|CO|CN|CR|MOD|ADD)(?![A-Z])")
_OF_AN_AMENDMENT = re.compile(r"-(?:[a-z]{1,5}-?)?[0-9]{1,3}|-[a-z]")


@dataclass(frozen=True, slots=True)
class ReferenceNumber:
    text: str
    role: NumberRole
    passage: Passage

    def is_of(self, other: str) -> bool:
        """Whether it is that number, or that number with an amendment's suffix such as "/001"."""
        mine, theirs = normalise(self.text), normalise(other)
        if mine.replace("-", "") == theirs.replace("-", ""):
            return True
        return mine.startswith(theirs) and bool(_OF_AN_AMENDMENT.fullmatch(mine, len(theirs)))

    @property
    def looks_like_an_amendments(self) -> bool:
        return self.role != "contract" and bool(_NUMBERS_A_CHANGE.match(self.text))

    @property
    def series(self) -> str:
        """The letters before its first digit."""
        return re.split("[0-9]", self.text)[0]

    def has_shape_of(self, other: str) -> bool:
        return _shape(self.text) == _shape(other)


def reference_numbers(document: ClientDocument) -> list[ReferenceNumber]:
    """In the order in which they are printed."""
    opening = document.passages[:_OPENING_PASSAGES]
    return [number for passage in opening for number in numbers_in(passage)]


def numbers_in(passage: Passage) -> Iterator[ReferenceNumber]:
    columns = {cell.text: cell.column for cell in passage.cells}
    role: NumberRole | None = None
    end = 0
    for match in _NUMBER.finditer(passage.text):
        text, before = match[0], passage.text[max(0, match.start() - _LABEL_CHARS) : match.start()]
        is_serial = _YEAR_AND_SERIAL.fullmatch(text) and _CALLED_A_NUMBER.search(before)
        if _DATE_OR_SECTION.fullmatch(text) and not is_serial:
            continue
        is_listed = role in ("matter", "project") and _AND.fullmatch(
            passage.text, end, match.start()
        )
        role = role if is_listed else _role(before) or _role(columns.get(text, ""))
        end = match.end()
        if role or _LOOKS_LIKE_A_REFERENCE.fullmatch(text):
            yield ReferenceNumber(
                re.sub("[\u2010-\u2013]", "-", text), role or "uncertain", passage
            )


def _role(label: str) -> NumberRole | None:
    return next((role for role, words in _ROLES.items() if words.search(label)), None)


def _shape(number: str) -> str:
    return re.sub("[a-z]+", "a", re.sub("[0-9]+", "0", normalise(number)))
