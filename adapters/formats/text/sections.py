"""The layout's headings, and the numbered rows under each."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum

from policy.errors import CheckError, ErrorCode


class Heading(StrEnum):
    HEADER = "CLAIM HEADER"
    RECORD = "ENGAGEMENT AND MATTER RECORD"
    SCHEDULE = "CLIENT EXPENSE TERMS"
    FIRM_POLICY = "FIRM POLICY EXTRACT"
    LINES = "EXPENSE LINES"
    NOTES = "CLAIM NOTES"
    SIGN_OFF = "SIGN-OFF"
    END = "END OF CLAIM"


GAP = re.compile(r"\s{2,}|\t")
"""What separates cells. A single space may be inside one."""

_ROW = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_NAMES = "|".join(heading.replace(" ", r"\s+") for heading in Heading)
_HEADING = re.compile(rf"({_NAMES})\s*(?:[(\[].*[)\]])?:?")
_AFTER_LABEL = re.compile(r"\s*:|\s{2,}|\t")
_TITLE = "EXPENSE CLAIM"
_EXPENSE_ROW = re.compile(r"\s*[0-9]+\s+[0-9]{4}-[0-9]{2}-[0-9]{2}\s")
_DECORATION = re.compile(r"[\s=_*+|─━-]*")
_LONGEST_LABELLED_ROW = 2000


@dataclass(frozen=True, slots=True)
class NumberedRow:
    number: int
    text: str

    @property
    def place(self) -> str:
        return f"line {self.number}"

    @property
    def source(self) -> dict[str, str]:
        return {"place": self.place, "text": self.text}

    def error(self, message: str, code: ErrorCode = ErrorCode.MALFORMED) -> CheckError:
        return CheckError(code, message, path=self.place)

    def labelled(self, labels: Collection[str]) -> tuple[str, str]:
        """The row's label in lower case, and its value."""
        text = self.text.strip()
        if len(text) > _LONGEST_LABELLED_ROW:
            raise self.error(f"the row is longer than {_LONGEST_LABELLED_ROW:,} characters")
        label, *value = _AFTER_LABEL.split(text, maxsplit=1)
        label = " ".join(label.casefold().split())
        if label not in labels:
            # A long label may leave only one space before its value.
            for known in sorted(labels, key=len, reverse=True):
                if label.startswith(f"{known} ") and (" " in known or not value):
                    return known, text.split(maxsplit=len(known.split()))[-1]
        return label, "".join(value).strip()


@dataclass(frozen=True, slots=True)
class Section:
    heading: NumberedRow
    rows: list[NumberedRow]


def rows_of(text: str) -> Iterator[NumberedRow]:
    """Every row but the blank ones and ruled lines."""
    for number, found in enumerate(_ROW.finditer(text), start=1):
        if not _DECORATION.fullmatch(found[1]):
            yield NumberedRow(number, found[1])


def heading_of(text: str) -> Heading | None:
    found = _HEADING.fullmatch(text.strip())
    return Heading(" ".join(found[1].split())) if found else None


def split_sections(text: str) -> dict[Heading, Section]:
    """Group rows by heading. What stands above the first heading is a title."""
    sections: dict[Heading, Section] = {}
    rows: list[NumberedRow] = []
    for row in rows_of(text):
        heading = heading_of(row.text)
        if Heading.END in sections:
            raise row.error(f"text follows {Heading.END}; a payload holds one claim")
        if not sections and _EXPENSE_ROW.match(row.text):
            raise row.error(f"an expense line stands above {Heading.HEADER}")
        if heading is None:
            rows.append(row)
        elif heading in sections:
            raise row.error(f"the heading {heading} appears twice")
        elif not sections and heading is not Heading.HEADER:
            raise row.error(f"the first heading must be {Heading.HEADER}")
        else:
            rows = []
            sections[heading] = Section(row, rows)
    if not sections:
        message = f"expected a JSON object, or the text layout with its {Heading.HEADER} heading"
        raise CheckError(ErrorCode.MALFORMED, message if rows else "the claim is empty or missing")
    return sections


def split_claims(text: str) -> Iterator[tuple[int, int]]:
    """The extent of each claim in a file. One that lacks its ending stops at the next header."""
    start, has_header, has_ended, title = 0, False, False, None
    for found in _ROW.finditer(text):
        if _DECORATION.fullmatch(found[1]):
            continue
        heading = heading_of(found[1])
        if has_ended or (has_header and heading is Heading.HEADER):
            end = title or found.start()
            yield start, end
            start, has_header = end, False
        has_header |= heading is Heading.HEADER
        has_ended = heading is Heading.END
        title = found.start() if found[1].lstrip().startswith(_TITLE) else None
    yield start, len(text)
